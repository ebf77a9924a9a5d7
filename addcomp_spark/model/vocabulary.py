"""From a user's word or phrase to the rows that hold its words' vectors."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from addcomp_spark.errors import InputError
from addcomp_spark.model.oov import looks_like_id
from addcomp_spark.model.requests import require_text
from addcomp_spark.text.identifiers import is_identifier

# A word or a phrase, as the ids of its words.
WordIds = tuple[int, ...]
Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class Vocabulary:
    ids: dict[str, int]
    normalize: Split

    @staticmethod
    def of(words: Sequence[str], normalize: Split) -> Vocabulary:
        return Vocabulary({word: id_ for id_, word in enumerate(words)}, normalize)

    def words(self, text: str, split: Split | None = None) -> list[str]:
        """``a_b`` is the word of that spelling if there is one, and otherwise the phrase "a b".

        ``split`` takes the place of ``normalize``, and may merge terms.
        """
        split = split or self.normalize
        if "_" not in require_text(text):
            return split(text)
        found = []
        for word in split(text):
            found += split(word.replace("_", " ")) if self._is_joined_phrase(word) else [word]
        return found

    def find(self, text: str) -> WordIds | None:
        """None unless every word is known."""
        ids = tuple(self.ids.get(word, -1) for word in self.words(text))
        return ids if ids and min(ids) >= 0 else None

    def require(self, text: str) -> WordIds:
        if not (words := self.words(text)):
            raise InputError(f"{text!r} holds no word. Give a word or a phrase.")
        for word in words:
            if word not in self.ids:
                near = difflib.get_close_matches(word, self.ids, n=5)
                spellings = f" Near spellings: {', '.join(near)}." if near else ""
                raise InputError(f"{word!r} is not in the lexicon.{spellings}")
        return tuple(self.ids[word] for word in words)

    def _is_joined_phrase(self, word: str) -> bool:
        if "_" not in word or word in self.ids:
            return False
        parts = self.normalize(word.replace("_", " "))
        if is_identifier(word) or len(parts) < 2:
            return False
        return all(part in self.ids for part in parts) or not looks_like_id(word)

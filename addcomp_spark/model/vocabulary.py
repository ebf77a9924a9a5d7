"""From a user's word or phrase to the rows that hold its words' vectors."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.oov import looks_like_id
from addcomp_spark.model.requests import require_text
from addcomp_spark.text.identifiers import is_identifier

# A word or a phrase, as the ids of its words.
WordIds = tuple[int, ...]
_COMMON_WORDS = 50_000


class LazyRows(Mapping[str, int]):
    """``ModelData.rows``, which is slow to make. A query of common words is answered without it."""

    def __init__(self, data: ModelData) -> None:
        self._data = data
        self._common = {word: row for row, word in enumerate(data.words[:_COMMON_WORDS])}

    def __getitem__(self, entry: str) -> int:
        return self._common[entry] if entry in self._common else self._data.rows[entry]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data.rows)

    def __len__(self) -> int:
        return len(self._data.rows)


@dataclass(frozen=True)
class Vocabulary:
    ids: Mapping[str, int]
    normalize: Callable[[str], list[str]]

    @staticmethod
    def of(words: Sequence[str], normalize: Callable[[str], list[str]]) -> Vocabulary:
        return Vocabulary({word: id_ for id_, word in enumerate(words)}, normalize)

    def words(self, text: str) -> list[str]:
        return [part for word in self.normalize(require_text(text)) for part in self.parts(word)]

    def parts(self, word: str) -> list[str]:
        """``a_b`` is the word of that spelling if there is one, and otherwise the phrase "a b"."""
        if "_" not in word or word in self.ids or is_identifier(word):
            return [word]
        parts = self.normalize(word.replace("_", " "))
        is_id = looks_like_id(word) and not all(part in self.ids for part in parts)
        return [word] if is_id or len(parts) < 2 else parts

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

"""What a word is: the rules that turn a corpus's text, and later a user's query, into tokens."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import regex

from addcomp_spark.storage import layout

if TYPE_CHECKING:
    from addcomp_spark.storage.store import RunStore

# Formats put this where they drop markup, so that no phrase crosses the place.
BREAK = "\ufffc"

_LETTER = r"\p{L}\p{M}\p{N}"
_BETWEEN_WORDS = regex.compile(rf"[^{_LETTER}\n](?:(?<![{_LETTER}]['-])|(?![{_LETTER}]))")
_PUNCTUATION_TOKEN = regex.compile(rf"(?<!\S)[^{_LETTER}\s]+(?!\S)")
# No dictionary holds longer words, and the lemmatiser's rules are slow on them.
_LONGEST_INFLECTED = 60


class Tokenization(StrEnum):
    """How much is left to do to a format's sentences."""

    RAW = "raw"  # Find the words, and normalise them.
    SEGMENTED = "segmented"  # Normalise the corpus's own tokens, and drop those that are punctuation.
    VERBATIM = "verbatim"  # Nothing.


@dataclass(frozen=True)
class Rules:
    tokenization: Tokenization
    keep_case: bool = False
    lemmatize: str | None = None

    def words(self, text: str) -> list[str]:
        return [self.lemma(word) for word in self.spaced(text).split()]

    def spaced(self, text: str) -> str:
        """The text with nothing but white space between its tokens. Line ends stay where they are."""
        if self.tokenization is Tokenization.VERBATIM:
            return text
        text = unicodedata.normalize("NFC", text if self.keep_case else text.lower()).replace("’", "'")
        dropped = _BETWEEN_WORDS if self.tokenization is Tokenization.RAW else _PUNCTUATION_TOKEN
        return dropped.sub(" ", text)

    def lemma(self, word: str) -> str:
        """The dictionary form of a token, in lower case if the token is."""
        if self.lemmatize is None or len(word) > _LONGEST_INFLECTED:
            return word
        import simplemma

        lemma = simplemma.lemmatize(word, self.lemmatize)
        if len(lemma.split()) != 1:
            return word
        return lemma.lower() if word == word.lower() else lemma


def normalizer(store: RunStore) -> Callable[[str], list[str]]:
    """A function from a user's word or phrase to the tokens that it would be in this run's corpus."""
    record = store.require(layout.TOKENS, "Run `addcomp count` to its end first.")
    tokenization = Tokenization(record.stats["tokenization"])
    rules = Rules(tokenization, record.settings["keep_case"], record.settings["lemmatize"])
    if record.stats["has_upper_case"]:
        return rules.words
    return lambda text: rules.words(text.lower())

"""How common words are outside the corpus's field."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import wordfreq

from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.word_counts import WordCounter
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

# wordfreq's lists for most languages end here.
_MIN_FREQUENCY = 1e-6
# A list of single words cannot say how common `well-known` is, so it is taken to be this share of `known`.
_HYPHENATED_SHARE = 0.05
_WORDFREQ_CODES = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


@dataclass(frozen=True)
class GeneralFrequencies:
    shares: Mapping[str, float]  # of all tokens, by word in folded case
    floor: float = _MIN_FREQUENCY  # Below this share, the source says little.

    @staticmethod
    def of_language(language: str) -> GeneralFrequencies:
        code = _WORDFREQ_CODES.get(language, language)
        if code not in wordfreq.available_languages():
            raise InputError(
                f"A glossary needs general word frequencies, and wordfreq has none for {language!r}. Count a "
                "general corpus of that language, and name its run with --reference."
            )
        return GeneralFrequencies(wordfreq.get_frequency_dict(code))

    @staticmethod
    def of_run(store: RunStore) -> GeneralFrequencies:
        tokens = store.stats(layout.TOKENS)["tokens"]
        [(lexicon, _)] = scan(store, [WordCounter(max(1, int(tokens * _MIN_FREQUENCY / 10)))], is_light=True)
        shares: dict[str, float] = {}
        for word, count in zip(lexicon.words.to_pylist(), lexicon.counts.tolist(), strict=True):
            shares[_folded(word)] = shares.get(_folded(word), 0) + count / tokens
        return GeneralFrequencies(shares, max(_MIN_FREQUENCY, 1 / tokens))

    def of(self, word: str) -> float:
        word = _folded(word)
        if word in self.shares or "-" not in word:
            return self.shares.get(word, 0)
        return _HYPHENATED_SHARE * min(self.shares.get(part, 0) for part in word.split("-"))


def _folded(word: str) -> str:
    """As in wordfreq, where French l' is `l`."""
    return word.casefold().rstrip("'.")

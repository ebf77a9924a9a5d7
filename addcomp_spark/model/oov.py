"""Vectors for words that a model has no entry for. Its format fixes the rules (docs/formats.md)."""

from collections import Counter
from functools import cached_property, lru_cache

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.spelling import LONGEST_SPELT, edits1, stems

_REMEMBERED_WORDS = 20_000
# Almost any shorter word is one slip away from some other.
_SHORTEST_CORRECTED = 5
_ALPHABET_WORDS, _ALPHABET_SIZE = 5000, 40
_CORRECTION_WEIGHT = 1.2


class OovEncoder:
    """Adds up a word's character n-grams, its stems, and the word that it may be a misspelling of."""

    def __init__(self, contents: ModelData) -> None:
        self._contents = contents
        # Only words that are frequent enough to trust serve as stems or corrections.
        self._trusted = int(
            np.count_nonzero(contents.counts[: len(contents.words)] >= contents.trusted_count)
        )
        self.vector = lru_cache(_REMEMBERED_WORDS)(self._vector)

    def _vector(self, word: str) -> np.ndarray:
        contents = self._contents
        guess = contents.spelling.vector(word)
        for row, weight in stems(word, contents.rows, self._trusted):
            guess += weight * contents.vectors[row]
        if (meant := self._correction(word)) is not None:
            guess = unit(guess) + _CORRECTION_WEIGHT * contents.vectors[meant]
        return unit(guess)

    def _correction(self, word: str) -> int | None:
        """The row of the most frequent word that is one slip away."""
        if not word.isalpha() or not _SHORTEST_CORRECTED <= len(word) <= LONGEST_SPELT:
            return None
        rows = self._contents.rows
        known = [rows[spelt] for spelt in rows.keys() & edits1(word, self._alphabet)]
        return min((row for row in known if row < self._trusted), default=None)

    @cached_property
    def _alphabet(self) -> str:
        letters = Counter(filter(str.isalpha, "".join(self._contents.words[:_ALPHABET_WORDS])))
        return "".join(letter for letter, _ in letters.most_common(_ALPHABET_SIZE))

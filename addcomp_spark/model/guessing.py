"""Vectors for words that a model has no entry for."""

from collections import Counter
from functools import cached_property, lru_cache

import numpy as np

from addcomp_spark.model.contents import Contents
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.spelling import LONGEST_SPELT, one_slip_away

_REMEMBERED_WORDS = 20_000
# Almost any shorter word is one slip away from some other.
_SHORTEST_CORRECTED = 5
_ALPHABET_WORDS, _ALPHABET_SIZE = 5000, 40
_CORRECTION_WEIGHT = 1.5


class Guesser:
    """Adds up a word's character n-grams, and the common word that it may be a misspelling of."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.vector = lru_cache(_REMEMBERED_WORDS)(self._vector)

    def _vector(self, word: str) -> np.ndarray:
        guess = self._contents.spelling.vector(word)
        if (meant := self._correction(word)) is None:
            return guess
        return unit(guess + _CORRECTION_WEIGHT * self._contents.vectors[np.array([meant])][0])

    def _correction(self, word: str) -> int | None:
        """The row of the most frequent word that is one slip away, if that is frequent enough to trust."""
        if not word.isalpha() or not _SHORTEST_CORRECTED <= len(word) <= LONGEST_SPELT:
            return None
        contents = self._contents
        known = contents.rows.keys() & one_slip_away(word, self._alphabet)
        row = min(map(contents.rows.__getitem__, known), default=None)
        return None if row is None or contents.counts[row] < contents.least_neighbour_count else row

    @cached_property
    def _alphabet(self) -> str:
        letters = Counter(filter(str.isalpha, "".join(self._contents.words[:_ALPHABET_WORDS])))
        return "".join(letter for letter, _ in letters.most_common(_ALPHABET_SIZE))

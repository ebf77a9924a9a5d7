"""Vectors for words that a model has no entry for. Its format fixes the rules (docs/formats.md)."""

import re
from collections import Counter
from functools import cached_property, lru_cache

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.spelling import LONGEST_SPELT, edits1, stems
from addcomp_spark.text.identifiers import is_identifier

_CACHED_WORDS = 20_000
# Almost any shorter word is one edit away from some other.
_MIN_CORRECTED_LENGTH = 5
_ALPHABET_WORDS, _ALPHABET_SIZE = 5000, 40
_CORRECTION_WEIGHT = 1.2
# Less than any known word has. A text of nothing else still gets a vector.
_ID_WEIGHT = 0.01
_DIGIT, _FOUR_LETTERS = re.compile(r"\d"), re.compile(r"[^\W\d_]{4}")


def looks_like_id(word: str) -> bool:
    """An address, a long id, or a code or number: a word with a digit and without four letters in a row."""
    return bool(_DIGIT.search(word) and not _FOUR_LETTERS.search(word)) or is_identifier(word)


class OovEncoder:
    """Adds up a word's character n-grams, its stems, and the word that it may be a misspelling of."""

    def __init__(self, data: ModelData) -> None:
        self._data = data
        # Only words that are frequent enough to trust serve as stems or corrections.
        self._trusted = data.words_with_count(data.trusted_count)
        self.vector = lru_cache(_CACHED_WORDS)(self._vector)

    def _vector(self, word: str) -> np.ndarray:
        """Its length is its weight in a text."""
        data = self._data
        assert data.spelling
        guess = data.spelling.vector(word)
        for row, weight in stems(word, data.rows, self._trusted):
            guess += weight * data.vectors[row]
        if (meant := self._correction(word)) is not None:
            guess = unit(guess) + _CORRECTION_WEIGHT * data.vectors[meant]
        return unit(guess) * (_ID_WEIGHT if looks_like_id(word) else 1)

    def _correction(self, word: str) -> int | None:
        """The row of the most frequent word that is one edit away."""
        if not word.isalpha() or not _MIN_CORRECTED_LENGTH <= len(word) <= LONGEST_SPELT:
            return None
        rows = self._data.rows
        known = [rows[spelt] for spelt in rows.keys() & edits1(word, self._alphabet)]
        return min((row for row in known if row < self._trusted), default=None)

    @cached_property
    def _alphabet(self) -> str:
        letters = Counter(filter(str.isalpha, "".join(self._data.words[:_ALPHABET_WORDS])))
        return "".join(letter for letter, _ in letters.most_common(_ALPHABET_SIZE))

"""Vectors for words that a model has no entry for. Its format fixes the rules (docs/formats.md)."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.spelling import WILDCARD, alphabet_of, edits1, stems
from addcomp_spark.text.identifiers import is_identifier

_CACHED_WORDS = 50_000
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
        self._cache: dict[str, np.ndarray] = {}

    def vectors(self, words: Iterable[str]) -> dict[str, np.ndarray]:
        """Each has the length of its weight in a text."""
        cached = {word: self._cache.get(word) for word in words}
        found = {word: vector for word, vector in cached.items() if vector is not None}
        if new := [word for word in cached if word not in found]:
            found.update(zip(new, self._guess(new), strict=True))
            if len(self._cache) > _CACHED_WORDS:
                self._cache = {}
            self._cache.update(found)
        return found

    def _guess(self, words: list[str]) -> np.ndarray:
        data = self._data
        assert data.spelling
        guesses = data.spelling.spell(words)
        for guess, word in zip(guesses, words, strict=True):
            for row, weight in stems(word, data.rows, self._trusted):
                guess += data.vectors.codes[row] * (weight * data.vectors.scales[row])
        guesses = unit(guesses)
        for guess, meant in zip(guesses, map(self._correction, words), strict=True):
            if meant is not None:
                guess += _CORRECTION_WEIGHT * data.vectors[meant]
        weights = np.array([_ID_WEIGHT if looks_like_id(word) else 1 for word in words], np.float32)
        return unit(guesses) * weights[:, None]

    def _correction(self, word: str) -> int | None:
        """The row of the most frequent word that is one edit away."""
        return min(map(self._by_pattern.__getitem__, self._by_pattern.keys() & edits1(word)), default=None)

    @cached_property
    def _by_pattern(self) -> dict[str, int]:
        """The trusted words, as they are and with a wildcard for each common letter after the first."""
        alphabet = alphabet_of(self._data.words)
        rows = {}
        for row in reversed(range(self._trusted)):  # So that the most frequent word wins.
            if (word := self._data.words[row]).isalpha():
                rows[word] = row
                for at in range(1, len(word)):
                    if word[at] in alphabet:
                        rows[f"{word[:at]}{WILDCARD}{word[at + 1 :]}"] = row
        return rows

"""Guessing a word's vector from its letters."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors

# These are part of the format of a model (docs/formats.md).
GRAM_LENGTHS = range(3, 7)
MAX_SPELT_LENGTH = 64
_MIN_STEM_LENGTH = 3
_STEM_WEIGHT = 1.2
# Almost any shorter word is one edit away from some other.
_MIN_CORRECTED_LENGTH = 5
_ALPHABET_WORDS, _ALPHABET_SIZE = 5000, 40
WILDCARD = "?"
BYTE_MEAN = np.float32(127.5)

# The n-grams are fitted to so many words. Rarer ones are mostly names, whose spelling teaches little.
TRAINING_WORDS = 80_000


@dataclass(frozen=True, eq=False)
class Spelling:
    """A vector for each character n-gram, the commonest first."""

    grams: list[str]
    vectors: QuantizedVectors

    def spell(self, words: Sequence[str]) -> np.ndarray:
        """Unit rows. A word with no known n-gram gets a direction of its own, and so matches itself."""
        sums = np.empty((len(words), self.vectors.dim), np.float32)
        for index, word in enumerate(words):
            rows = [row for row in map(self._rows.get, character_grams(word)) if row is not None]
            sums[index] = self.vectors.sum(rows, self.vectors.scales)
        unknown = np.flatnonzero(~sums.any(axis=1))
        sums[unknown] = arbitrary_vectors([words[index] for index in unknown.tolist()], self.vectors.dim)
        return unit(sums)

    def take(self, rows: np.ndarray) -> Spelling:
        return Spelling([self.grams[row] for row in rows.tolist()], self.vectors.take(rows))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.grams, range(len(self.grams)), strict=True))


def marked(word: str) -> str:
    """A space marks each end, and stands for each hyphen."""
    return f" {word[:MAX_SPELT_LENGTH].replace('-', ' ')} "


def character_grams(word: str) -> list[str]:
    """The distinct substrings of 3 to 6 characters."""
    text = marked(word)
    grams = [text[at : at + length] for length in GRAM_LENGTHS for at in range(len(text) - length + 1)]
    return list(dict.fromkeys(grams))


def stems(word: str, rows: Mapping[str, int], limit: int) -> Iterator[tuple[int, float]]:
    """The longest word that begins this one and the longest that ends it, among the rows below ``limit``.

    Each comes as its row and a weight, which is more for a larger part of the word.
    """
    for from_start in (True, False):
        for length in range(min(len(word) - 1, MAX_SPELT_LENGTH), _MIN_STEM_LENGTH - 1, -1):
            row = rows.get(word[:length] if from_start else word[-length:], limit)
            if row < limit:
                yield row, _STEM_WEIGHT * (length / len(word)) ** 2
                break


def edits1(word: str) -> Iterator[str]:
    """Each spelling with one letter dropped, two swapped, or a wildcard added or put in place of one.

    The first letter stays, since that is seldom mistyped.
    """
    if not word.isalpha() or not _MIN_CORRECTED_LENGTH <= len(word) <= MAX_SPELT_LENGTH:
        return
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        yield before + WILDCARD + after
        yield before + WILDCARD + after[1:]


def corrections(word: str, alphabet: set[str]) -> set[str]:
    """The same with each letter in place of the wildcard."""
    cut = [pattern.partition(WILDCARD) for pattern in edits1(word)]
    return {
        before + letter + after for before, found, after in cut for letter in (alphabet if found else [""])
    }


def alphabet_of(words: Sequence[str]) -> set[str]:
    """The commonest letters of the first words."""
    letters = Counter(filter(str.isalpha, "".join(words[:_ALPHABET_WORDS])))
    return {letter for letter, _ in letters.most_common(_ALPHABET_SIZE)}


def arbitrary_vectors(words: Sequence[str], dim: int) -> np.ndarray:
    return arbitrary_bytes(words, dim) - BYTE_MEAN


def arbitrary_bytes(words: Sequence[str], dim: int) -> np.ndarray:
    digests = [hashlib.shake_128(word.encode(errors="surrogatepass")).digest(dim) for word in words]
    return np.frombuffer(b"".join(digests), np.uint8).reshape(-1, dim)

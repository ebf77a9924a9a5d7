"""Vectors as small whole numbers, with a scale for each row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.model.lengths import to_unit

BITS = (8, 4)
# Four bits are best spent on this many standard deviations each way, if entries are normal (Max 1960).
_RANGE_OF_FOUR_BITS = 2.4
# So many rows are widened at once, which keeps them in the processor's cache.
_BLOCK_ROWS = 1024


@dataclass(frozen=True, eq=False)
class QuantizedVectors:
    """Row i is ``scales[i] * codes[i]``."""

    codes: np.ndarray  # int8, or float32 at 32 bits
    scales: np.ndarray  # float32
    bits: int = 8

    @staticmethod
    def of(vectors: np.ndarray, bits: int = 8) -> QuantizedVectors:
        """Each row keeps its length."""
        codes, scales = np.empty(vectors.shape, np.int8), np.empty(len(vectors), np.float32)
        for start in range(0, len(vectors), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            codes[rows], scales[rows] = _quantize(vectors[rows], bits)
        return QuantizedVectors(codes, scales, bits)

    @staticmethod
    def exact(vectors: np.ndarray) -> QuantizedVectors:
        return QuantizedVectors(vectors, np.ones(len(vectors), np.float32), 32)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: np.ndarray | slice | int) -> np.ndarray:
        return self.codes[rows] * self.scales[rows, None]

    @property
    def dim(self) -> int:
        return self.codes.shape[1]

    def take(self, rows: np.ndarray | slice) -> QuantizedVectors:
        return QuantizedVectors(self.codes[rows], self.scales[rows], self.bits)

    def extended(self, vectors: np.ndarray) -> QuantizedVectors:
        more = QuantizedVectors.of(vectors, self.bits)
        return QuantizedVectors(
            np.vstack([self.codes, more.codes]), np.append(self.scales, more.scales), self.bits
        )

    def narrowed(self, bits: int) -> QuantizedVectors:
        return self if bits == self.bits else QuantizedVectors.of(self[:], bits)

    def sum(self, rows: Sequence[int] | np.ndarray, factors: np.ndarray) -> np.ndarray:
        """Σ factors[i] · codes[i] over these rows. ``factors`` is ``scales``, or a multiple for each row."""
        total = np.zeros(self.dim, np.float32)
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = np.asarray(rows[start : start + _BLOCK_ROWS])
            total += factors.take(block).dot(self.codes.take(block, axis=0).astype(np.float32))
        return total

    def products(self, queries: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For each query, its inner products with these rows."""
        products = np.empty((len(queries), len(rows)), np.float32)
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            codes = self.codes.take(rows[block], axis=0).astype(np.float32)
            np.multiply(queries @ codes.T, self.scales[rows[block]], out=products[:, block])
        return products


def _quantize(vectors: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    units, lengths = to_unit(vectors)
    highest = 2 ** (bits - 1) - 1
    limits = np.abs(units).max(axis=1, keepdims=True)
    if bits == 4:
        limits = np.minimum(limits, _RANGE_OF_FOUR_BITS / np.sqrt(units.shape[1]))
    codes = np.clip(np.rint(units * highest / np.where(limits > 0, limits, 1)), -highest, highest)
    return codes, lengths / np.maximum(np.linalg.norm(codes, axis=1), 1)

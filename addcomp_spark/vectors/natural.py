"""Natural vectors, w = c · (F(p + 1/n) − a − b) (Definitions 4 and 7–9), without a dense matrix.

F(p + 1/n) − F(1/n) is zero wherever p is. This module calls it the vector's *sparse part*.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.vectors.products import row_squares, row_sums
from addcomp_spark.vectors.transforms import Transform

# What a target's context counts are divided by: their sum, or the target's own count.
NORMALIZATIONS = ("contexts", "occurrences")


def sparse_part(counts: csr_array, transform: Transform, occurrences: np.ndarray | None = None) -> csr_array:
    """Pass each row's ``occurrences`` to normalise by them. The result shares the indices of ``counts``."""
    totals = row_sums(counts) if occurrences is None else occurrences
    floor = np.array([1 / counts.shape[1]])
    shares = np.repeat(totals.astype(np.float64), np.diff(counts.indptr))
    np.divide(counts.data, shares, out=shares)
    shares += floor
    values = transform.function(shares)
    values -= transform.function(floor)
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True)
class Space:
    """What turns sparse parts into natural vectors."""

    offset: np.ndarray  # b, less the constant F(1/n) that the sparse part has shed
    scale: float  # c
    is_centred: bool  # Whether a makes each vector's entries average 0. For PMI, a is 0.

    def dense(self, parts: csr_array) -> np.ndarray:
        vectors = parts.toarray() - self.offset
        return self.scale * (vectors - vectors.mean(axis=1, keepdims=True) * self.is_centred)

    def norms(self, parts: csr_array) -> np.ndarray:
        squares = row_squares(parts) - 2 * (parts @ self.offset) + self.offset @ self.offset
        if self.is_centred:
            squares -= (row_sums(parts) - self.offset.sum()) ** 2 / len(self.offset)
        return self.scale * np.sqrt(np.maximum(squares, 0))


def pmi_offset(word_counts: np.ndarray, width: int) -> np.ndarray:
    """ln p(i) − ln(1/n), where a word's share of the lexicon's tokens is split among its labels."""
    labels = width // len(word_counts)
    return np.log(np.tile(word_counts / word_counts.sum() / labels, labels) * width)

"""Natural vectors, w = c · (F(p + 1/n) − a − b) (Definitions 4 and 7–9), without a dense matrix.

F(p + 1/n) − F(1/n) is zero wherever p is. This module calls it the vector's *sparse part*.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.jit import kernel
from addcomp_spark.vectors.products import row_squares, row_sums
from addcomp_spark.vectors.transforms import Transform

# What a target's context counts are divided by: their sum, or the target's own count.
NORMALIZATIONS = ("contexts", "occurrences")
_SMALL_COUNTS = 256


def sparse_part(counts: csr_array, transform: Transform, totals: np.ndarray | None = None) -> csr_array:
    """The ``counts`` are whole numbers, and the result shares their indices.

    Each row is divided by its entry of ``totals``, which is by default its sum.
    """
    totals = row_sums(counts) if totals is None else totals
    shares, indices = np.empty(counts.nnz), np.empty(counts.nnz, np.uint32)
    found = _distinct_shares(counts.data, counts.indptr, totals.astype(np.float64), shares, indices)
    floor = np.array([1 / counts.shape[1]])
    values = transform.function(shares[:found] + floor) - transform.function(floor)
    _look_up(values, indices, cells := np.empty(counts.nnz))
    return csr_array((cells, counts.indices, counts.indptr), shape=counts.shape)


@kernel
def _distinct_shares(
    counts: np.ndarray, starts: np.ndarray, totals: np.ndarray, shares: np.ndarray, indices: np.ndarray
) -> int:
    """Each cell's count over its row's total is ``shares[indices[cell]]``. Returns the number of shares.

    Most of a row's counts are the same few small numbers, and F need be worked out only once for each.
    """
    found, latest = 0, np.full(_SMALL_COUNTS, -1)
    for row in range(len(totals)):
        first = found
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            small = np.uint64(min(counts[cell], _SMALL_COUNTS - 1))
            if latest[small] < first or small == _SMALL_COUNTS - 1:
                shares[found], latest[small] = counts[cell] / totals[row], found
                found += 1
            indices[cell] = latest[small]
    return found


@kernel
def _look_up(values: np.ndarray, indices: np.ndarray, found: np.ndarray) -> None:
    """NumPy would first copy the indices, to widen them."""
    for i in range(len(indices)):
        found[i] = values[indices[i]]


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
        return self.norms_from(row_squares(parts), row_sums(parts), parts @ self.offset)

    def norms_from(self, squares: np.ndarray, sums: np.ndarray, offset_dots: np.ndarray) -> np.ndarray:
        """From each sparse part's squared length, its sum, and its inner product with the offset."""
        squares = squares - 2 * offset_dots + self.offset @ self.offset
        if self.is_centred:
            squares -= (sums - self.offset.sum()) ** 2 / len(self.offset)
        return self.scale * np.sqrt(np.maximum(squares, 0))


def pmi_offset(word_counts: np.ndarray, width: int) -> np.ndarray:
    """ln p(i) − ln(1/n), where a word's share of the lexicon's tokens is split among its labels."""
    labels = width // len(word_counts)
    return np.log(np.tile(word_counts / word_counts.sum() / labels, labels) * width)

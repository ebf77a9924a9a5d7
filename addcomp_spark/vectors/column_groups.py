"""Rows of counts, split into ranges of columns and packed for a shuffle.

A cell takes two bytes: its distance from the last cell in the row, and its count. The few numbers that do
not fit a byte are listed apart. The counter's variable-length integers are smaller, but slower to pack.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting import kernels
from addcomp_spark.counting.kernels import SparseRows
from addcomp_spark.jit import kernel

# This byte stands for the next of the large numbers.
_LARGE = 255


class PackedRows(NamedTuple):
    small: np.ndarray  # two bytes for each cell
    large: np.ndarray
    starts: np.ndarray  # each row's first cell, and the end of the last row
    width: int

    def unpack(self) -> csr_array:
        rows = np.empty(len(self.small), np.int64), np.empty(len(self.small), np.int32), self.starts
        _unpack(self.small, self.large, rows)
        return kernels.as_matrix(rows, self.width)


def even_ranges(samples: Iterable[csr_array], groups: int) -> list[int]:
    """Where each range of columns ends, so that they are about equally full. The samples weigh the same."""
    shares = np.cumsum(sum(np.bincount(s.indices, minlength=s.shape[1]) / max(s.nnz, 1) for s in samples))
    inner = np.searchsorted(shares, shares[-1] * np.arange(1, groups) / groups, side="right")
    return [*inner.tolist(), len(shares)]


def pack_by_columns(rows: csr_array, stops: Sequence[int]) -> Iterator[PackedRows]:
    """For each range, all the rows with the cells of its columns. Each row's columns must be in order."""
    cursors = rows.indptr[:-1].astype(np.int64)
    # Space that is never written takes no memory.
    small, large = np.empty((rows.nnz, 2), np.uint8), np.empty(2 * rows.nnz, np.int64)
    for stop in stops:
        starts = np.zeros(rows.shape[0] + 1, np.int32)
        own = large[: _pack(kernels.as_rows(rows), stop, cursors, small, large, starts)]
        narrow = own.astype(np.uint32 if own.max(initial=0) < 2**32 else np.int64)
        yield PackedRows(small[: starts[-1]].copy(), narrow, starts, rows.shape[1])


@kernel
def _pack(
    rows: SparseRows, stop: int, cursors: np.ndarray, small: np.ndarray, large: np.ndarray, starts: np.ndarray
) -> int:
    """Each row from its cursor up to the column ``stop``. Returns the number of large numbers."""
    counts, columns, row_starts = rows
    end, listed, one = np.uint64(0), 0, np.uint64(1)
    for row in range(len(cursors)):
        cell, row_end, last = np.uint64(cursors[row]), np.uint64(row_starts[row + 1]), 0
        while cell < row_end and columns[cell] < stop:
            distance, count, last = columns[cell] - last, counts[cell], columns[cell]
            small[end, 0], small[end, 1] = min(distance, _LARGE), min(count, _LARGE)
            if distance >= _LARGE:
                large[listed], listed = distance, listed + 1
            if count >= _LARGE:
                large[listed], listed = count, listed + 1
            cell, end = cell + one, end + one
        cursors[row], starts[row + 1] = cell, end
    return listed


@kernel
def _unpack(small: np.ndarray, large: np.ndarray, rows: SparseRows) -> None:
    counts, columns, starts = rows
    taken = 0
    for row in range(len(starts) - 1):
        column = np.int64(0)
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            distance, count = np.int64(small[cell, 0]), np.int64(small[cell, 1])
            if distance == _LARGE:
                distance, taken = np.int64(large[taken]), taken + 1
            if count == _LARGE:
                count, taken = np.int64(large[taken]), taken + 1
            column += distance
            counts[cell], columns[cell] = count, column

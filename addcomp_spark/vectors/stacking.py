"""A matrix as blocks of its rows, and back."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array


def spans(size: int, max_size: int) -> list[slice]:
    return [slice(first, min(first + max_size, size)) for first in range(0, size, max_size)]


def row_blocks(matrix: Any, max_size: int) -> Iterator[Any]:
    """Of a dense or a sparse matrix. One that is short enough is not copied."""
    height = matrix.shape[0]
    return (matrix if height <= max_size else matrix[rows] for rows in spans(height, max_size))


def stack_rows(blocks: Iterable[csr_array], width: int, expected_cells: int) -> csr_array:
    """Like ``vstack``, but it holds only one of the blocks at a time."""
    values, columns = np.empty(expected_cells), np.empty(expected_cells, np.int32)
    starts, filled = [np.zeros(1, np.int64)], 0

    def resize(cells: int) -> None:
        values.resize(cells, refcheck=False)
        columns.resize(cells, refcheck=False)

    for block in blocks:
        end = filled + block.nnz
        if end > len(values):
            resize(end)
        values[filled:end], columns[filled:end] = block.data, block.indices
        starts.append(block.indptr[1:].astype(np.int64) + filled)
        filled = end
    resize(filled)
    # With wider starts, SciPy copies the columns to match.
    row_starts = np.concatenate(starts).astype(np.int32 if filled < 2**31 else np.int64)
    return csr_array((values, columns, row_starts), shape=(len(row_starts) - 1, width))

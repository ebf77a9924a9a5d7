"""A matrix as blocks of its rows, and back."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array


def spans(size: int, most: int) -> list[slice]:
    return [slice(first, min(first + most, size)) for first in range(0, size, most)]


def row_blocks(matrix: Any, most: int) -> Iterator[Any]:
    """Of a dense or a sparse matrix. One that is short enough is not copied."""
    height = matrix.shape[0]
    return (matrix if height <= most else matrix[rows] for rows in spans(height, most))


def stack_rows(blocks: Iterable[csr_array], width: int, cells: int) -> csr_array:
    """Like ``vstack`` for blocks of at most ``cells`` cells in all, holding only one of them at a time."""
    index = np.int32 if cells < 2**31 else np.int64
    values, columns = np.empty(cells), np.empty(cells, index)
    starts, filled = [np.zeros(1, index)], 0
    for block in blocks:
        values[filled : filled + block.nnz] = block.data
        columns[filled : filled + block.nnz] = block.indices
        starts.append(block.indptr[1:].astype(index) + index(filled))
        filled += block.nnz
    values.resize(filled, refcheck=False)
    columns.resize(filled, refcheck=False)
    row_starts = np.concatenate(starts)
    return csr_array((values, columns, row_starts), shape=(len(row_starts) - 1, width))

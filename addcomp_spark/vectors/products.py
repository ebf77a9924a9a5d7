"""Sums, entries and inner products of chosen rows of sparse matrices."""

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.jit import kernel

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def arrays(rows: csr_array) -> Arrays:
    return rows.data, rows.indices, rows.indptr


def row_sums(rows: csr_array) -> np.ndarray:
    filled = np.flatnonzero(np.diff(rows.indptr))
    sums = np.zeros(rows.shape[0], rows.dtype)
    sums[filled] = np.add.reduceat(rows.data, rows.indptr[filled])
    return sums


def row_squares(rows: csr_array) -> np.ndarray:
    return _squares(rows.data, rows.indptr)


def row_dots(x: csr_array, x_rows: np.ndarray, y: csr_array, y_rows: np.ndarray) -> np.ndarray:
    """x[i] · y[j] for each pair. Each row of ``y`` is spread out once, so give it the longer rows.

    Terms are always added in the order of the columns, so the distance between equal rows is exactly 0.
    """
    x_rows, y_rows = np.broadcast_arrays(x_rows, y_rows)
    order = np.argsort(y_rows, axis=None, kind="stable")
    dots = np.empty(x_rows.shape)
    dots.flat[order] = _dots(arrays(x), x_rows.ravel()[order], arrays(y), y_rows.ravel()[order], y.shape[1])
    return dots


def dots_within(rows: csr_array, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """rows[i] · rows[j]. Each distinct pair is multiplied once, along the shorter of its two rows."""
    lengths, height = np.diff(rows.indptr), rows.shape[0]
    is_shorter = (lengths[i] < lengths[j]) | ((lengths[i] == lengths[j]) & (i < j))
    keys = np.where(is_shorter, i * height + j, j * height + i)
    distinct, places = np.unique(keys, return_inverse=True)
    shorter, longer = np.divmod(distinct, height)
    return row_dots(rows, shorter, rows, longer)[places].reshape(keys.shape)


def entries(rows: csr_array, i: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """rows[i, columns], with 0 for the column -1. SciPy would scan each row whole."""
    i, columns = np.broadcast_arrays(i, columns)
    return _entries(arrays(rows), i.flatten(), columns.flatten()).reshape(i.shape)


@kernel
def _squares(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    squares = np.empty(len(starts) - 1)
    for row in range(len(squares)):
        total = 0.0
        for value in values[starts[row] : starts[row + 1]]:
            total += value * value
        squares[row] = total
    return squares


@kernel
def _dots(x: Arrays, x_rows: np.ndarray, y: Arrays, y_rows: np.ndarray, width: int) -> np.ndarray:
    (x_values, x_columns, x_starts), (y_values, y_columns, y_starts) = x, y
    dots, spread = np.empty(len(x_rows)), np.zeros(width)
    for pair in range(len(dots)):
        i, j = x_rows[pair], y_rows[pair]
        if pair == 0 or j != y_rows[pair - 1]:
            for cell in range(np.uint64(y_starts[j]), np.uint64(y_starts[j + 1])):
                spread[np.uint32(y_columns[cell])] = y_values[cell]
        total = 0.0
        for cell in range(np.uint64(x_starts[i]), np.uint64(x_starts[i + 1])):
            total += x_values[cell] * spread[np.uint32(x_columns[cell])]
        dots[pair] = total
        if pair + 1 < len(dots) and j != y_rows[pair + 1]:
            for cell in range(np.uint64(y_starts[j]), np.uint64(y_starts[j + 1])):
                spread[np.uint32(y_columns[cell])] = 0
    return dots


@kernel
def _entries(rows: Arrays, i: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    values, columns, starts = rows
    found = np.zeros(len(i))
    for pair in range(len(i)):
        first, stop = starts[i[pair]], starts[i[pair] + 1]
        cell = first + np.searchsorted(columns[first:stop], wanted[pair])
        if cell < stop and columns[cell] == wanted[pair]:
            found[pair] = values[cell]
    return found

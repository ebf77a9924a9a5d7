"""Sums, entries and inner products of chosen rows and columns of sparse matrices."""

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.jit import kernel


def row_sums(rows: csr_array) -> np.ndarray:
    filled = np.flatnonzero(np.diff(rows.indptr))
    sums = np.zeros(rows.shape[0], rows.dtype)
    sums[filled] = np.add.reduceat(rows.data, rows.indptr[filled])
    return sums


def row_squares(rows: csr_array) -> np.ndarray:
    _squares(rows.data, rows.indptr, squares := np.empty(rows.shape[0]))
    return squares


def row_dots(x: csr_array, x_rows: np.ndarray, y: csr_array, y_rows: np.ndarray) -> np.ndarray:
    """x[i] · y[j] for each pair. Each row of ``y`` is spread out once, so give it the longer rows.

    Terms are always added in the same order, so the distance between equal rows is exactly 0.
    """
    x_rows, y_rows = np.broadcast_arrays(x_rows, y_rows)
    order = np.argsort(y_rows, axis=None, kind="stable")
    dots, in_order = np.empty(x_rows.shape), np.empty(x_rows.size)
    _dots(
        as_rows(x), x_rows.ravel()[order], as_rows(y), y_rows.ravel()[order], np.zeros(y.shape[1]), in_order
    )
    dots.flat[order] = in_order
    return dots


def dots_within(rows: csr_array, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """rows[i] · rows[j]. Each distinct pair is multiplied once, along the shorter of its two rows."""
    lengths, height = np.diff(rows.indptr), rows.shape[0]
    is_shorter = (lengths[i] < lengths[j]) | ((lengths[i] == lengths[j]) & (i < j))
    keys = np.where(is_shorter, i * height + j, j * height + i)
    distinct, indices = np.unique(keys, return_inverse=True)
    shorter, longer = np.divmod(distinct, height)
    return row_dots(rows, shorter, rows, longer)[indices].reshape(keys.shape)


def entries(rows: csr_array, i: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """rows[i, columns], with 0 for the column -1. SciPy would scan each row whole."""
    i, columns = np.broadcast_arrays(i, columns)
    found = np.zeros(i.size)
    _entries(as_rows(rows), i.astype(np.int64).ravel(), columns.astype(np.int64).ravel(), found)
    return found.reshape(i.shape)


@kernel
def _squares(values: np.ndarray, starts: np.ndarray, squares: np.ndarray) -> None:
    """In two sums, as in ``_dots``."""
    for row in range(len(squares)):
        total, other = 0.0, 0.0
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total, other = other, total + values[cell] * values[cell]
        squares[row] = total + other


@kernel
def _dots(
    x: SparseRows, x_rows: np.ndarray, y: SparseRows, y_rows: np.ndarray, spread: np.ndarray, dots: np.ndarray
) -> None:
    (x_values, x_columns, x_starts), (y_values, y_columns, y_starts) = x, y
    for pair in range(len(dots)):
        i, j = x_rows[pair], y_rows[pair]
        if pair == 0 or j != y_rows[pair - 1]:
            for cell in range(np.uint64(y_starts[j]), np.uint64(y_starts[j + 1])):
                spread[np.uint32(y_columns[cell])] = y_values[cell]
        total, other = 0.0, 0.0  # Terms go to them in turn, so that none waits for the one before it.
        for cell in range(np.uint64(x_starts[i]), np.uint64(x_starts[i + 1])):
            total, other = other, total + x_values[cell] * spread[np.uint32(x_columns[cell])]
        dots[pair] = total + other
        if pair + 1 < len(dots) and j != y_rows[pair + 1]:
            for cell in range(np.uint64(y_starts[j]), np.uint64(y_starts[j + 1])):
                spread[np.uint32(y_columns[cell])] = 0


@kernel
def _entries(rows: SparseRows, i: np.ndarray, wanted: np.ndarray, found: np.ndarray) -> None:
    """By bisection. ``np.searchsorted`` takes a second to compile."""
    values, columns, starts = rows
    for pair in range(len(i)):
        low, high = np.int64(starts[i[pair]]), np.int64(starts[i[pair] + 1])
        while low < high:
            middle = (low + high) // 2
            if columns[middle] == wanted[pair]:
                found[pair] = values[middle]
            if columns[middle] < wanted[pair]:
                low = middle + 1
            else:
                high = middle

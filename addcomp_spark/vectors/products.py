"""Sums and inner products of chosen rows of sparse matrices.

``row_squares`` and ``row_dots`` add in the same order, so the distance between equal rows is exactly 0.
"""

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.jit import kernel

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def row_sums(rows: csr_array) -> np.ndarray:
    filled = np.flatnonzero(np.diff(rows.indptr))
    sums = np.zeros(rows.shape[0], rows.dtype)
    sums[filled] = np.add.reduceat(rows.data, rows.indptr[filled])
    return sums


def row_squares(rows: csr_array) -> np.ndarray:
    return _squares(rows.data, rows.indptr)


def row_dots(x: csr_array, x_rows: np.ndarray, y: csr_array, y_rows: np.ndarray) -> np.ndarray:
    """x[i] · y[j] for each pair. Each row of ``y`` is spread out once, so give it the longer rows."""
    order = np.argsort(y_rows, kind="stable")
    dots = np.empty(len(order))

    def work(pairs: np.ndarray) -> None:
        dots[pairs] = _dots(_arrays(x), x_rows[pairs], _arrays(y), y_rows[pairs], y.shape[1])

    thread_map(work, np.array_split(order, 4 * machine.cores()))
    return dots


def _arrays(rows: csr_array) -> Arrays:
    return rows.data, rows.indices, rows.indptr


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

"""The gradient of the expected SGNS loss on one tile.

A cell with the count C, in which N negatives are expected, has the loss −C·ln σ(x) − N·ln σ(−x) at the inner
product x (appendix B), and so the slope N·σ(x) − C·σ(−x). Empty cells have a slope too, which makes the
gradient dense. Among rare rows and rare columns N is tiny, so there a large matrix only samples it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from addcomp_spark.embeddings.tiles import Cells, add_products
from addcomp_spark.jit import fast_kernel

Gradients = tuple[np.ndarray, np.ndarray]
_ONE = np.float32(1)


class Band(NamedTuple):
    """The rows or the columns of a tile."""

    vectors: np.ndarray
    noise: np.ndarray  # N is the product of a row's and a column's.


def gradients(cells: Cells, rows: Band, columns: Band) -> Gradients:
    """For the rows' and the columns' vectors."""
    slopes = _to_slopes(rows.vectors @ columns.vectors.T, *cells, rows.noise, columns.noise)
    return slopes @ columns.vectors, slopes.T @ rows.vectors


def split_tails(length: int, head: int, groups: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The positions past the head, in random groups. Groups that lasted for an epoch would be learnt."""
    return np.array_split(head + rng.permutation(max(length - head, 0)), groups)


def sampled_gradients(
    cells: Cells, rows: Band, columns: Band, head: int, groups: Sequence[tuple[np.ndarray, np.ndarray]]
) -> Gradients:
    """An estimate whose mean over all ways to pair the ``groups`` of rows and of columns is ``gradients``.

    The first ``head`` rows and columns are exact. Each group of the other rows meets the negatives of one
    group of columns. So every vector meets some at every step, without which Adam swings.
    """
    of_rows, of_columns = np.zeros_like(rows.vectors), np.zeros_like(columns.vectors)

    def add(inside: Cells, i: slice | np.ndarray, j: slice | np.ndarray, weight: int = 1) -> None:
        some_rows = Band(rows.vectors[i], rows.noise[i] * weight)
        found = gradients(inside, some_rows, Band(columns.vectors[j], columns.noise[j]))
        of_rows[i] += found[0]
        of_columns[j] += found[1]

    height, width = len(of_rows), len(of_columns)
    add(_inside(*cells, 0, head, 0, width), slice(head), slice(width))
    add(_inside(*cells, head, height, 0, head), slice(head, height), slice(head))
    empty = cells[0][:0], cells[1][:0], cells[2][:0]
    for some_rows, some_columns in groups:
        add(empty, some_rows, some_columns, len(groups))
    tails = (array[head:] for array in (rows.vectors, columns.vectors, of_rows, of_columns))
    _add_positives(*_inside(*cells, head, height, head, width), *tails)
    return of_rows, of_columns


@fast_kernel
def _to_slopes(
    products: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    row_noise: np.ndarray,
    column_noise: np.ndarray,
) -> np.ndarray:
    """In place. Each step has a loop of its own, so that those with σ are vectorised."""
    positives = np.empty_like(counts)
    for cell in range(len(counts)):
        positives[cell] = products[rows[cell], columns[cell]]
    _to_positive_slopes(positives, counts)
    for i in range(len(row_noise)):
        for j in range(len(column_noise)):
            products[i, j] = row_noise[i] * column_noise[j] * _sigmoid(products[i, j])
    for cell in range(len(counts)):
        products[rows[cell], columns[cell]] += positives[cell]
    return products


@fast_kernel
def _add_positives(
    rows: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    v: np.ndarray,
    u: np.ndarray,
    of_rows: np.ndarray,
    of_columns: np.ndarray,
) -> None:
    positives = np.empty_like(counts)
    for cell in range(len(counts)):
        i, j, product = rows[cell], columns[cell], np.float32(0)
        for k in range(v.shape[1]):
            product += v[i, k] * u[j, k]
        positives[cell] = product
    _to_positive_slopes(positives, counts)
    add_products(rows, columns, positives, u, of_rows)
    add_products(columns, rows, positives, v, of_columns)


@fast_kernel
def _to_positive_slopes(products: np.ndarray, counts: np.ndarray) -> None:
    for cell in range(len(counts)):
        products[cell] = -counts[cell] * _sigmoid(-products[cell])


@fast_kernel
def _inside(
    rows: np.ndarray, columns: np.ndarray, counts: np.ndarray, top: int, bottom: int, left: int, right: int
) -> Cells:
    """The cells of a block, numbered from its corner."""
    kept_rows, kept_columns, kept_counts = np.empty_like(rows), np.empty_like(columns), np.empty_like(counts)
    kept = np.uint64(0)
    for cell in range(len(counts)):
        i, j = rows[cell], columns[cell]
        kept_rows[kept], kept_columns[kept], kept_counts[kept] = i - top, j - left, counts[cell]
        kept += np.uint64((top <= i) & (i < bottom) & (left <= j) & (j < right))
    return kept_rows[:kept], kept_columns[:kept], kept_counts[:kept]


@fast_kernel
def _sigmoid(x: np.float32) -> np.float32:
    """Within 1e-5. exp(−x) is a short series for exp(−x/32), squared five times: Numba can vectorise that."""
    y = min(max(x, np.float32(-16)), np.float32(16)) * np.float32(-1 / 32)
    power = _ONE + y * (_ONE + y * (np.float32(1 / 2) + y * (np.float32(1 / 6) + y * np.float32(1 / 24))))
    for _ in range(5):
        power *= power
    return _ONE / (_ONE + power)

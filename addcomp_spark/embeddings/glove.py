"""GloVe (Pennington, Socher and Manning 2014) with the settings of section 6.1, by AdaGrad on each cell."""

import numpy as np

from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.schedule import run_rounds
from addcomp_spark.embeddings.tiles import Axis, Cells, Tiles, banded_axes
from addcomp_spark.jit import fast_kernel

# Vectors and offsets, then the sums of the squares of their steps so far.
Side = tuple[np.ndarray, ...]

CUTOFF = 10
# These two are GloVe's own defaults.
_WEIGHT_EXPONENT = 0.75
_RATE = 0.05


def train_glove(task: Task) -> Factors:
    tiles = Tiles.cut(lambda: task.rows(task.kinds), *banded_axes(*task.frequencies(task.kinds)))
    options = {name: task.settings[name] for name in ("dim", "epochs", "seed")}
    (targets, _), (contexts, offsets) = fit_glove(tiles, **options)
    return Factors(task.split(targets, task.kinds), contexts, {"offset": offsets})


def fit_glove(counts: Tiles, *, dim: int, epochs: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Minimise Σ f(C)·(v·u + b + b′ − ln C)². Returns the rows' vectors and offsets, then the columns'."""
    rng = np.random.default_rng(seed)
    axes = counts.rows, counts.columns
    sides = [_start(axis, dim, rng) for axis in axes]

    def step(_: int, row_band: int, column_band: int) -> None:
        targets, contexts = (
            tuple(array[band] for array in side)
            for side, band in zip(sides, (row_band, column_band), strict=True)
        )
        _fit_cells(counts.tile(row_band, column_band), targets, contexts)

    run_rounds(step, counts.bands, epochs * counts.bands, rng)
    return [(axis.collect(side[0]), axis.collect(side[1])) for axis, side in zip(axes, sides, strict=True)]


def _start(axis: Axis, dim: int, rng: np.random.Generator) -> Side:
    shapes = (len(axis), dim), (len(axis),)
    vectors, offsets = (axis.spread((rng.random(shape, np.float32) - 0.5) / dim) for shape in shapes)
    return vectors, offsets, np.ones_like(vectors), np.ones_like(offsets)


@fast_kernel
def _fit_cells(cells: Cells, targets: Side, contexts: Side) -> None:
    rows, columns, counts = cells
    (v, v_offset, v_squares, v_offset_squares), (u, u_offset, u_squares, u_offset_squares) = targets, contexts
    for cell in range(len(counts)):
        i, j, count = rows[cell], columns[cell], counts[cell]
        error = v_offset[i] + u_offset[j] - np.log(count)
        for k in range(v.shape[1]):
            error += v[i, k] * u[j, k]
        if count < CUTOFF:
            error *= (count / np.float32(CUTOFF)) ** np.float32(_WEIGHT_EXPONENT)
        slope = np.float32(_RATE) * error
        for k in range(v.shape[1]):
            v_step, u_step = slope * u[j, k], slope * v[i, k]
            v_squares[i, k] += v_step * v_step
            u_squares[j, k] += u_step * u_step
            v[i, k] -= v_step / np.sqrt(v_squares[i, k])
            u[j, k] -= u_step / np.sqrt(u_squares[j, k])
        v_offset_squares[i] += error * error
        u_offset_squares[j] += error * error
        v_offset[i] -= error / np.sqrt(v_offset_squares[i])
        u_offset[j] -= error / np.sqrt(u_offset_squares[j])

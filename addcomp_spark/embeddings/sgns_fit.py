"""Minimising the expected SGNS loss on a matrix of counts, by one step of Adam for each tile.

The loss is what word2vec's skip-gram estimates by drawing pairs and negatives. Taken from the counts, its
cost follows the lexicon and not the length of the corpus.
"""

import math
from dataclasses import dataclass

import numpy as np

from addcomp_spark.embeddings.schedule import run_rounds
from addcomp_spark.embeddings.sgns_gradient import Band, gradients, sampled_gradients, split_tails
from addcomp_spark.embeddings.tiles import Axis, Tiles, banded_axes
from addcomp_spark.jit import fast_kernel

# A vector takes a step for each band in an epoch. Large matrices get large tiles, and tiny ones more passes.
_MAX_BANDS, _MIN_STEPS, _TILE_SIDE = 96, 32, 128
# A matrix with up to this many positions is fitted exactly.
MAX_DENSE_CELLS = 1 << 31
# In a larger one, so many of the most frequent rows and columns meet all their negatives in every epoch. The
# others meet about as many of the rest, which keeps the cost linear in the size of the lexicon.
HEAD = 4096
_NOISE_EXPONENT = 0.75
_START_DEVIATION = 0.03
_WARM_UP = 0.05
# They are short because the tiles of a band are alike: gradients have little noise to average out.
_MEAN_DECAY, _SQUARE_DECAY = 0.5, 0.9


@dataclass(frozen=True)
class Objective:
    negatives: float
    # The loss gains half of this times the squared length of each vector.
    penalty: float = 0
    # Whether a number for the row and one for the column are added to each inner product, as in GloVe.
    has_offsets: bool = False


def sgns_axes(row_weights: np.ndarray, column_weights: np.ndarray) -> tuple[Axis, Axis]:
    """The tiling that ``fit_sgns`` works best on."""
    return banded_axes(row_weights, column_weights, side=_TILE_SIDE, max_bands=_MAX_BANDS)


def fit_sgns(
    counts: Tiles,
    objective: Objective,
    *,
    dim: int,
    epochs: int,
    seed: int,
    rate: float,
    start: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of the rows and of the columns. With offsets they end in (offset, 1) and (1, offset).

    ``start`` has such vectors to go on from, with NaN for those that start at random.
    """
    rng = np.random.default_rng(seed)
    rows, columns = _start(counts, objective, dim, rng, start)
    rounds = counts.bands * math.ceil(epochs * max(1, _MIN_STEPS / counts.bands))
    head, groups = math.ceil(HEAD / counts.bands), _groups(counts.shape)

    def step(number: int, row_band: int, column_band: int) -> None:
        cells = counts.tile(row_band, column_band)
        sides = rows.band(row_band), columns.band(column_band)
        if groups == 1:
            of_rows, of_columns = gradients(cells, *sides)
        else:
            own = np.random.default_rng([seed, number, row_band])
            grouped = zip(*(split_tails(len(side.noise), head, groups, own) for side in sides), strict=True)
            of_rows, of_columns = sampled_gradients(cells, *sides, head, list(grouped))
        size = rate * _step_size(number + 1, rounds)
        rows.descend(row_band, of_rows, size)
        columns.descend(column_band, of_columns, size)

    run_rounds(step, counts.bands, rounds, rng)
    return counts.rows.collect(rows.vectors), counts.columns.collect(columns.vectors)


def _groups(shape: tuple[int, int]) -> int:
    if math.prod(shape) <= MAX_DENSE_CELLS:
        return 1
    return max(1, round(math.sqrt(math.prod(max(size - HEAD, 0) for size in shape)) / HEAD))


class _Side:
    """The vectors of the rows or of the columns, by band, with Adam's running means."""

    def __init__(
        self, axis: Axis, vectors: np.ndarray, noise: np.ndarray, penalties: np.ndarray, is_free: np.ndarray
    ) -> None:
        self.vectors, self.noise = axis.spread(vectors), axis.spread(noise)
        self.means, self.squares = np.zeros_like(self.vectors), np.zeros_like(self.vectors)
        self.penalties, self.is_free = (penalties / axis.bands).astype(np.float32), is_free.astype(np.float32)

    def band(self, band: int) -> Band:
        return Band(self.vectors[band], self.noise[band])

    def descend(self, band: int, gradient: np.ndarray, size: float) -> None:
        state = self.vectors[band], self.means[band], self.squares[band]
        _adam(*state, gradient, self.penalties, self.is_free * np.float32(size))


def _start(
    counts: Tiles,
    objective: Objective,
    dim: int,
    rng: np.random.Generator,
    given: tuple[np.ndarray, np.ndarray] | None,
) -> tuple[_Side, _Side]:
    row_sums, column_sums = counts.sums()
    noise = column_sums**_NOISE_EXPONENT
    noise *= objective.negatives / noise.sum()
    v, u = (rng.standard_normal((size, dim), np.float32) * _START_DEVIATION for size in counts.shape)
    # These inner products are the best that ignore the target. They leave the PMI for the vectors to fit.
    odds = np.divide(column_sums / column_sums.sum(), noise, out=np.ones_like(noise), where=noise > 0)
    if objective.has_offsets:
        v = np.column_stack([v, np.zeros(len(v), np.float32), np.ones(len(v), np.float32)])
        u = np.column_stack([u, np.ones(len(u), np.float32), np.log(odds).astype(np.float32)])
    else:
        v[:, -1], u[:, -1] = 1, np.log(odds)
    if given:
        v, u = (np.where(np.isnan(old), new, old) for old, new in zip(given, (v, u), strict=True))
    entries = np.arange(v.shape[1])
    penalties = objective.penalty * (entries < dim)
    return (
        _Side(counts.rows, v, row_sums, penalties, entries != dim + 1),
        _Side(counts.columns, u, noise, penalties, entries != dim),
    )


def _step_size(step: int, steps: int) -> float:
    """It rises, then falls linearly to 0. The last factor is Adam's correction for means that began at 0."""
    shape = min(step / (_WARM_UP * steps), (steps + 1 - step) / steps)
    return shape * math.sqrt(1 - _SQUARE_DECAY**step) / (1 - _MEAN_DECAY**step)


@fast_kernel
def _adam(
    vectors: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    gradient: np.ndarray,
    penalties: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for i in range(len(vectors)):
        for k in range(len(sizes)):
            # The small term keeps idle vectors' means clear of subnormal numbers, which are very slow.
            slope = gradient[i, k] + penalties[k] * vectors[i, k] + np.float32(1e-15)
            mean = means[i, k] + np.float32(1 - _MEAN_DECAY) * (slope - means[i, k])
            square = squares[i, k] + np.float32(1 - _SQUARE_DECAY) * (slope * slope - squares[i, k])
            means[i, k], squares[i, k] = mean, square
            vectors[i, k] -= sizes[k] * mean / np.sqrt(square + np.float32(1e-12))

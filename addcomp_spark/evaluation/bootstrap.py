"""Spearman's ρ, accuracy and the area under the ROC curve, with percentile bootstrap intervals."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

RESAMPLES = 1000
_TAILS = (0.025, 0.975)
_SEED = 0
_CELLS_PER_BATCH = 1 << 18
# Any two points correlate perfectly.
_MIN_ITEMS = 3


class Estimate(TypedDict):
    score: float | None
    low: float | None
    high: float | None


UNDEFINED = Estimate(score=None, low=None, high=None)


def estimate(score: float, resampled: np.ndarray) -> Estimate:
    """A score with the middle 95% of its resampled values. NaN, which means undefined, becomes None."""
    defined = resampled[~np.isnan(resampled)]
    if np.isnan(score) or not len(defined):
        return UNDEFINED
    low, high = np.quantile(defined, _TAILS)
    return Estimate(score=float(score), low=float(low), high=float(high))


def accuracy(is_right: np.ndarray) -> Estimate:
    """The number right in a resample is binomial, so it is drawn directly."""
    if not (size := len(is_right)):
        return UNDEFINED
    share = float(np.mean(is_right))
    return estimate(share, np.random.default_rng(_SEED).binomial(size, share, RESAMPLES) / size)


def mean(values: np.ndarray) -> Estimate:
    resampled = [weights @ values / len(values) for weights in _draws(np.arange(len(values)))]
    return estimate(float(values.mean()), np.concatenate(resampled))


def correlation(x: np.ndarray, y: np.ndarray, items: np.ndarray | None = None) -> Estimate:
    """Spearman's ρ. Observations with the same number in ``items`` are resampled together."""
    if len(x if items is None else np.unique(items)) < _MIN_ITEMS:
        return UNDEFINED
    return estimate(spearman(x, y), resampled_spearman(x, y, items))


def area_under_curve(x: np.ndarray, labels: np.ndarray, items: np.ndarray) -> Estimate:
    """The chance that an observation labelled 1 has a higher x than one labelled 0. A tie counts half."""
    if len(np.unique(labels)) < 2:
        return UNDEFINED
    ties = _Ties(x)

    def areas(weights: np.ndarray) -> np.ndarray:
        rank_sums = (weights * ties.centred_ranks(weights)) @ labels
        with np.errstate(invalid="ignore"):
            return 0.5 + rank_sums / (weights @ labels) / (weights @ (1 - labels))

    draws = _draws(np.unique(items, return_inverse=True)[1])
    return estimate(areas(np.ones((1, len(x))))[0], np.concatenate(list(map(areas, draws))))


def spearman(x: np.ndarray, y: np.ndarray) -> float:
    """Ties share their mean rank. It is NaN if either side is constant."""
    return float(_weighted_spearman(_Ties(x), _Ties(y), np.ones((1, len(x))))[0])


def resampled_spearman(x: np.ndarray, y: np.ndarray, items: np.ndarray | None = None) -> np.ndarray:
    """ρ in each resample. The same items get the same draws, so two results subtract as a paired test."""
    ties = _Ties(x), _Ties(y)
    items = np.arange(len(x)) if items is None else np.unique(items, return_inverse=True)[1]
    return np.concatenate([_weighted_spearman(*ties, weights) for weights in _draws(items)])


def _draws(items: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of resamples, each a row that says how often every observation was drawn."""
    rng, size = np.random.default_rng(_SEED), int(items.max()) + 1
    step = max(1, _CELLS_PER_BATCH // len(items))
    for done in range(0, RESAMPLES, step):
        drawn = rng.integers(size, size=(min(step, RESAMPLES - done), size))
        yield np.array([np.bincount(row, minlength=size) for row in drawn], float)[:, items]


class _Ties:
    """Values sorted once, so that ranking a resample takes only a running sum."""

    def __init__(self, values: np.ndarray) -> None:
        self.order = np.argsort(values)
        self.starts = np.unique(np.asarray(values)[self.order], return_index=True)[1]
        self.groups = np.unique(values, return_inverse=True)[1]

    def centred_ranks(self, weights: np.ndarray) -> np.ndarray:
        sizes = np.add.reduceat(weights[:, self.order], self.starts, axis=1)
        ends = sizes.cumsum(axis=1)
        return (ends - sizes / 2 - ends[:, -1:] / 2)[:, self.groups]


def _weighted_spearman(x: _Ties, y: _Ties, weights: np.ndarray) -> np.ndarray:
    a, b = x.centred_ranks(weights), y.centred_ranks(weights)
    ab, aa, bb = (np.einsum("ij,ij,ij->i", weights, u, v) for u, v in ((a, b), (a, a), (b, b)))
    with np.errstate(invalid="ignore"):
        return ab / np.sqrt(aa * bb)

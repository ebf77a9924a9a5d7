"""How far a word's contexts differ in two corpora, and whether chance explains it (docs/exploring.md).

Each corpus comes in parts that share no document. The squared distance is a sum of products of two parts.
Leaving out each part's product with itself leaves out the noise, since the parts' noises are independent.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

# With fewer parts of a corpus than this, a word is the matter of a few documents, and its noise is unknown.
MIN_PARTS = 4
# Added to a context's share before dividing by it. Rarer contexts show only round frequent words, so at
# full weight they would make the distance grow with frequency.
SMOOTHING = 1e-3
_MIN_SKEW = 0.1
_ROUNDING = 1e-12
_TELLING_CONTEXTS = 6
# A telling context is this many times as common near the word as in the other corpus, and as anywhere.
_OVER_OTHER, _OVER_USUAL = 2, 3


class Shift(NamedTuple):
    distance: float
    p_value: float
    # The rows of the contexts that set each corpus apart, strongest first.
    contexts_a: np.ndarray
    contexts_b: np.ndarray


def measure_shift(counts: np.ndarray, is_b: np.ndarray, usual: np.ndarray) -> Shift | None:
    """``counts`` has a row for each context and a column for each part. None if too few parts have any.

    ``usual`` is each context's share of all text.
    """
    sizes = counts.sum(axis=0)
    if min(np.count_nonzero(sizes[side]) for side in (~is_b, is_b)) < MIN_PARTS:
        return None
    shares = counts.sum(axis=1) / sizes.sum()
    weights = 1 / (4 * (shares + SMOOTHING))
    deviations = (counts - np.outer(shares, sizes)) * np.sqrt(weights)[:, None]
    terms = _pair_weights(sizes, is_b) * _uncentred(deviations.T @ deviations, sizes / sizes.sum())
    squared, (spread, skew) = float(terms.sum()), _by_chance(terms)
    spread *= np.sqrt(1 + 2 * (sizes**2).sum() / sizes.sum() ** 2)  # For what estimating the mean took away.
    if spread < _ROUNDING:  # The word always stands in the same sentence.
        squared = 0
    p_value = _upper_tail(squared / spread, skew) if squared else 1.0
    # What lies within the noise counts as 0, or rare words would get the larger distances by luck.
    distance = np.sqrt(min(squared * _balance(sizes, is_b), 1)) if squared > spread else 0
    return Shift(float(distance), p_value, *_telling_contexts(counts, is_b, weights, usual))


def _balance(sizes: np.ndarray, is_b: np.ndarray) -> float:
    """1 if both corpora give equally many contexts. If not, the smaller one's have been weighted too much."""
    share = sizes[is_b].sum() / sizes.sum()
    return 4 * share * (1 - share)


def _pair_weights(sizes: np.ndarray, is_b: np.ndarray) -> np.ndarray:
    """With these, the products of different parts add up to a·a + b·b − 2 a·b, for the shares a and b."""
    weights = np.full((len(sizes), len(sizes)), -1 / (sizes[is_b].sum() * sizes[~is_b].sum()))
    for side in ~is_b, is_b:
        weights[np.ix_(side, side)] = 1 / (sizes[side].sum() ** 2 - (sizes[side] ** 2).sum())
    np.fill_diagonal(weights, 0)
    return weights


def _uncentred(products: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Subtracting the mean put a little of each part's noise into all the others. This takes it out."""
    noise = products.diagonal()
    return (
        products + np.outer(noise, shares) + np.outer(shares, noise) - np.outer(shares, shares) * noise.sum()
    )


def _by_chance(terms: np.ndarray) -> tuple[float, float]:
    """The standard deviation and the skewness of the terms' sum, if each part took a random sign."""
    spread = float(np.sqrt(2 * (terms**2).sum()))
    return spread, 8 * float((terms @ terms * terms).sum()) / spread**3 if spread else 0.0


def _upper_tail(z: float, skew: float) -> float:
    """Of the gamma distribution that has a mean of 0, a variance of 1 and this skewness."""
    shape = 4 / max(skew, _MIN_SKEW) ** 2
    return float(gammaincc(shape, max(0, shape + z * np.sqrt(shape))))


def _telling_contexts(
    counts: np.ndarray, is_b: np.ndarray, weights: np.ndarray, usual: np.ndarray
) -> list[np.ndarray]:
    sides = counts[:, ~is_b], counts[:, is_b]
    shares = [side.sum(axis=1) / side.sum() for side in sides]
    found = []
    for side, own, other in zip(sides, shares, reversed(shares), strict=True):
        sure = own - side.max(axis=1) / side.sum()  # One document's habit tells nothing.
        rows = np.flatnonzero(sure > np.maximum(_OVER_OTHER * other, _OVER_USUAL * usual))
        strength = (sure - other)[rows] ** 2 * weights[rows]
        found.append(rows[np.argsort(-strength, kind="stable")[:_TELLING_CONTEXTS]])
    return found

"""Fitting P(x ≤ X | m ≤ X) = (m/x)^α by the method of Clauset, Shalizi and Newman (equation 14).

For each m, α maximises the likelihood; m then minimises the Kolmogorov-Smirnov distance. Every value of the
sample is tried as m.
"""

from typing import NamedTuple

import numpy as np

from addcomp_spark.jit import kernel

# A line through fewer values fits by chance.
LEAST_TAIL = 10
# Trying a few values of m first sets a bar that lets most others be dropped at a glance.
_STRIDES = (256, 16, 1)


class PowerLaw(NamedTuple):
    alpha: float  # Tian's index, which is 1 less than the exponent of the density
    lower_bound: float
    tail: int  # how many values reach the lower bound
    distance: float


def fit_power_law(ascending: np.ndarray) -> PowerLaw:
    """For sorted, positive values. With too few of them, the tail is 0 and the rest NaN."""
    first, alpha, distance = _best_tail(np.log(ascending))
    if first < 0:
        return PowerLaw(np.nan, np.nan, 0, np.nan)
    return PowerLaw(alpha, ascending[first], len(ascending) - first, distance)


@kernel
def _best_tail(logs: np.ndarray) -> tuple[int, float, float]:
    sums = np.cumsum(logs[::-1])[::-1]
    best, best_alpha, least = -1, np.nan, np.inf
    for stride in _STRIDES:
        witness = 0
        for first in range(0, len(logs) - LEAST_TAIL + 1, stride):
            if (first and logs[first] == logs[first - 1]) or logs[first] == logs[-1]:
                continue
            alpha = 1 / (sums[first] / (len(logs) - first) - logs[first])
            distance, witness = _distance(logs, first, alpha, max(witness, first), least)
            if distance < least:
                best, best_alpha, least = first, alpha, distance
    return best, best_alpha, least


@kernel
def _distance(logs: np.ndarray, first: int, alpha: float, witness: int, bar: float) -> tuple[float, int]:
    """The widest gap between the two distributions, and its place; or any gap that reaches ``bar``.

    The search starts at ``witness``, where the last fit was worst.
    """
    size = len(logs) - first
    widest = abs(_gap(logs, first, alpha, witness))
    for sign in (1, -1):
        place = first if sign > 0 else len(logs) - 1
        while first <= place < len(logs) and widest < bar:
            gap = sign * _gap(logs, first, alpha, place)
            if gap > widest and (place == first or logs[place] != logs[place - 1]):
                widest, witness = gap, place
            # In this direction the gap widens by at most 1/size for each value.
            place += sign * (1 + int(max(0.0, widest - gap) * size))
    return widest, witness


@kernel
def _gap(logs: np.ndarray, first: int, alpha: float, place: int) -> float:
    """The share of the tail that comes before ``place``, less what the power law expects."""
    return (place - first) / (len(logs) - first) - 1 + np.exp(alpha * (logs[first] - logs[place]))

"""Fitting P(x ≤ X | m ≤ X) = (m/x)^α by the method of Clauset, Shalizi and Newman (equation 14).

For each m, α maximises the likelihood; m then minimises the Kolmogorov-Smirnov distance. Every value of the
sample is tried as m.
"""

from typing import NamedTuple

import numpy as np

from addcomp_spark.jit import kernel

# A line through fewer values fits by chance.
MIN_TAIL = 10
# Trying a few values of m first gives a distance against which most others are rejected early.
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
    best, best_alpha, best_distance = -1, np.nan, np.inf
    for stride in _STRIDES:
        start = 0
        for first in range(0, len(logs) - MIN_TAIL + 1, stride):
            if (first and logs[first] == logs[first - 1]) or logs[first] == logs[-1]:
                continue
            alpha = 1 / (sums[first] / (len(logs) - first) - logs[first])
            distance, start = _distance(logs, first, alpha, max(start, first), best_distance)
            if distance < best_distance:
                best, best_alpha, best_distance = first, alpha, distance
    return best, best_alpha, best_distance


@kernel
def _distance(logs: np.ndarray, first: int, alpha: float, start: int, cutoff: float) -> tuple[float, int]:
    """The widest gap between the two distributions, and its index; or any gap that reaches ``cutoff``.

    The search starts at ``start``, where the last fit was worst.
    """
    size = len(logs) - first
    widest = abs(_gap(logs, first, alpha, start))
    for sign in (1, -1):
        index = first if sign > 0 else len(logs) - 1
        while first <= index < len(logs) and widest < cutoff:
            gap = sign * _gap(logs, first, alpha, index)
            if gap > widest and (index == first or logs[index] != logs[index - 1]):
                widest, start = gap, index
            # In this direction the gap widens by at most 1/size for each value.
            index += sign * (1 + int(max(0.0, widest - gap) * size))
    return widest, start


@kernel
def _gap(logs: np.ndarray, first: int, alpha: float, index: int) -> float:
    """The share of the tail that comes before ``index``, less what the power law expects."""
    return (index - first) / (len(logs) - first) - 1 + np.exp(alpha * (logs[first] - logs[index]))

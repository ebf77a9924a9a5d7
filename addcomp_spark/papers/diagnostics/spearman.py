"""Spearman's ρ on columns that are mostly zero, and the significance test of section 5.1."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array
from scipy.special import stdtrit

SIGNIFICANCE = 0.01


def sparse_ranks(values: np.ndarray) -> np.ndarray:
    """The ranks of values that are not negative, shifted so that 0 stays 0. A shift changes no ρ."""
    ranks, filled = np.zeros(len(values)), np.flatnonzero(values)
    ranks[filled] = _positive_ranks(values[filled], len(values))
    return ranks


def _positive_ranks(positive: np.ndarray, size: int) -> np.ndarray:
    _, indices, ties = np.unique(positive, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[indices] + (size - len(positive) - 1) / 2


def pearson(x: np.ndarray, y: np.ndarray) -> float:
    """NaN if either is constant."""
    x, y = x - x.mean(), y - y.mean()
    # Not BLAS: its threads cost more than they save on one column.
    xx, yy, xy = (np.einsum("i,i", *pair) for pair in ((x, x), (y, y), (x, y)))
    return float(np.clip(xy / np.sqrt(xx * yy), -1, 1)) if xx and yy else np.nan


def between_columns(columns: csc_array) -> np.ndarray:
    """ρ for each pair of columns i < j. It is NaN where one of them is constant."""
    size, ranks = columns.shape[0], columns.astype(np.float64)
    for start, stop in pairwise(ranks.indptr):
        ranks.data[start:stop] = _positive_ranks(ranks.data[start:stop], size)
    sums = ranks.sum(axis=0)
    covariances = (ranks.T @ ranks).toarray() - np.outer(sums, sums) / size
    varies = (ranks.max(axis=0) != ranks.min(axis=0)).toarray().ravel()
    deviations = np.sqrt(np.where(varies, covariances.diagonal(), np.nan))
    return np.clip(covariances / np.outer(deviations, deviations), -1, 1)[np.triu_indices(len(sums), 1)]


def critical_rho(size: int) -> float:
    """The |ρ| beyond which independence is rejected: ρ·√((N − 2)/(1 − ρ²)) follows Student's t."""
    t = -stdtrit(size - 2, SIGNIFICANCE / 2)
    return float(t / np.sqrt(size - 2 + t**2))

"""How strongly two words attract each other, from the counts of the words and of the pair alone."""

import numpy as np
from scipy.special import xlogy

from addcomp_spark.counting.targets import Targets


def collocation_measures(
    phrases: Targets, word_counts: np.ndarray, tokens: int, *, ordered: bool
) -> dict[str, np.ndarray]:
    """Normalised PMI, and the log-likelihood ratio G² with the sign of the PMI.

    Each token is a trial in which the pair may begin. An unordered pair of two words has two ways to occur,
    and so twice the trials: its figures are those of the average of its two orders.
    """
    together = phrases.counts.astype(np.float64)
    trials = float(tokens) * np.where(ordered | (phrases.s == phrases.t), 1, 2)
    first, second = (word_counts[word] / tokens for word in (phrases.s, phrases.t))
    pmi = np.log(together / trials / (first * second))
    llr = signed_g_squared(together, first * trials, second * trials, trials)
    return {"npmi": pmi / np.log(trials / together), "llr": llr}


def signed_g_squared(
    both: np.ndarray, first: np.ndarray, second: np.ndarray | float, trials: np.ndarray | float
) -> np.ndarray:
    """From how often two events occur, together and in all. It is negative if they avoid each other."""
    both, first, second, trials = np.array(np.broadcast_arrays(both, first, second, trials), np.float64)

    def entropy(*cells: np.ndarray) -> np.ndarray:
        kept = np.maximum(cells, 0)
        return -xlogy(kept, kept / trials).sum(axis=0)

    joint = entropy(both, first - both, second - both, trials - first - second + both)
    g_squared = 2 * np.maximum(entropy(first, trials - first) + entropy(second, trials - second) - joint, 0)
    return np.sign(both * trials - first * second) * g_squared

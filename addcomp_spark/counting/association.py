"""How strongly two words attract each other, from the counts of the words and of the pair alone."""

import numpy as np


def npmi(both: np.ndarray, first: np.ndarray, second: np.ndarray, trials: int) -> np.ndarray:
    """Normalised PMI: 0 if two events meet by chance, and 1 if they only occur together."""
    return np.log(both / first * trials / second) / np.log(trials / both)


def signed_g_squared(
    both: np.ndarray, first: np.ndarray, second: np.ndarray | float, trials: np.ndarray | float
) -> np.ndarray:
    """From how often two events occur, together and in all. It is negative if they avoid each other."""
    both, first, second, trials = np.array(np.broadcast_arrays(both, first, second, trials), np.float64)

    def entropy(*cells: np.ndarray) -> np.ndarray:
        kept = np.maximum(cells, 0)
        return -(kept * np.log(np.where(kept, kept, trials) / trials)).sum(axis=0)

    joint = entropy(both, first - both, second - both, trials - first - second + both)
    g_squared = 2 * np.maximum(entropy(first, trials - first) + entropy(second, trials - second) - joint, 0)
    return np.sign(both * trials - first * second) * g_squared

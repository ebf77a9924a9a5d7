"""The bound of Theorem 1, and the pairings that are held against it."""

import numpy as np

from addcomp_spark.counting.targets import Targets

_CONTROL_SEED = 0


def proportions(phrases: Targets, word_counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """π_s and π_t: the share of each word's occurrences that lie outside the phrase (Definition 6)."""
    pi_s, pi_t = (np.clip(1 - phrases.counts / word_counts[word], 0, 1) for word in (phrases.s, phrases.t))
    return pi_s, pi_t


def bound(pi_s: np.ndarray, pi_t: np.ndarray) -> np.ndarray:
    return np.sqrt((pi_s**2 + pi_t**2 + pi_s * pi_t) / 2)


def control_partners(phrases: int) -> np.ndarray:
    """For each of so many phrases, another one whose words it is paired with."""
    partners = np.empty(phrases, np.int64)
    ring = np.random.default_rng(_CONTROL_SEED).permutation(phrases)
    partners[ring] = np.roll(ring, 1)
    return partners


def reverses(phrases: Targets, *, ordered: bool) -> np.ndarray:
    """For each ordered phrase "s t", the id of "t s" if that is another phrase and is in Λ, or else -1."""
    if not ordered:
        return np.full(len(phrases), -1)
    ids = phrases.find(phrases.t, phrases.s, ordered=True)
    return np.where((phrases.s != phrases.t) & (ids < phrases.frequent), ids, -1)

"""Choosing among matches of terms that overlap."""

from collections.abc import Sequence


def best_together(next_free: Sequence[int], gains: Sequence[float]) -> list[int]:
    """The indices of the matches that gain the most without overlapping, by dynamic programming.

    The matches are sorted by their starts. ``next_free`` has, for each one, the first that starts after it.
    """
    best = [0.0] * (len(gains) + 1)  # The highest gain of the matches from each one on.
    is_taken = [False] * len(gains)
    for match in reversed(range(len(gains))):
        with_it, without_it = gains[match] + best[next_free[match]], best[match + 1]
        is_taken[match] = with_it >= without_it
        best[match] = with_it if is_taken[match] else without_it
    chosen, match = [], 0
    while match < len(gains):
        if is_taken[match]:
            chosen.append(match)
        match = next_free[match] if is_taken[match] else match + 1
    return chosen

"""How near a finite sequence has come to the limits of section 2.6."""

from typing import Any

import numpy as np
from scipy.special import gammaln

from addcomp_spark.papers.diagnostics.power_law import fit_power_law
from addcomp_spark.papers.simulation.pitman_yor import Draws

# A word's share, or its Z, is mostly noise below this many draws.
_MIN_COUNT = 10


def growth(words: np.ndarray, alpha: float) -> list[dict[str, Any]]:
    """Z = C / N^(1/α) at each power of ten. By Theorem 3 it settles."""
    distinct = np.maximum.accumulate(words) + 1
    return [
        {
            "draws": size,
            "words": int(distinct[size - 1]),
            "z": float(np.exp(_log_z(size, distinct[size - 1], alpha))),
        }
        for size in dict.fromkeys([*_powers_of_ten(len(words)), len(words)])
    ]


def ranked(words: np.ndarray, alpha: float) -> list[dict[str, Any]]:
    """Z · p_i · (i · Γ(1 − α))^(1/α) at each power of ten. By Theorem 4, whose limit is 1/Z, it nears 1."""
    counts = np.sort(np.bincount(words))[::-1]
    log_scale = _log_z(len(words), len(counts), alpha) + gammaln(1 - alpha) / alpha
    shares = {
        rank: counts[rank - 1] / len(words) for rank in _powers_of_ten(len(counts[counts >= _MIN_COUNT]))
    }
    return [
        {
            "rank": rank,
            "share": float(share),
            "product": float(share * np.exp(log_scale + np.log(rank) / alpha)),
        }
        for rank, share in shares.items()
    ]


def tails(draws: Draws, alpha: float) -> list[dict[str, Any]]:
    """Power-law fits of X = p^Υ / p (assumption B2), and of the Z of each word (equation 13)."""
    counts, references = np.bincount(draws.words), np.bincount(draws.words[draws.is_new_reference])
    known = references >= _MIN_COUNT
    samples = {
        "X": counts[known] / counts.sum() / (references[known] / references.sum()),
        "Z": np.exp(_log_z(counts[known], references[known], alpha)),
    }
    return [
        {"of": name, "words": len(values), **fit_power_law(np.sort(values))._asdict()}
        for name, values in samples.items()
    ]


def _log_z(total: Any, distinct: Any, alpha: float) -> Any:
    return np.log(total) - np.log(distinct) / alpha


def _powers_of_ten(limit: int) -> list[int]:
    return [10**digits for digits in range(len(str(limit))) if limit]

"""The shares of phrases within the bound, each beside its control."""

from itertools import pairwise
from typing import Any

import numpy as np

# The bound ends at √1.5, which is also the bias of three unrelated unit vectors. Near there it says little.
BAND_EDGES = (0.0, 0.5, 0.9, 1.1, 1.2, np.inf)


def share_within(bias: np.ndarray, bound: np.ndarray) -> float | None:
    return float(np.mean(bias <= bound)) if len(bias) else None


def bands(bound: np.ndarray) -> dict[str, np.ndarray]:
    """By name, which phrases lie in each band of the bound."""
    return {
        f"{low:g}–{high:g}" if high < np.inf else f"≥ {low:g}": (low <= bound) & (bound < high)
        for low, high in pairwise(BAND_EDGES)
    }


def summarize(bound: np.ndarray, bias: np.ndarray, control: np.ndarray) -> dict[str, Any]:
    """For the phrases of Λ: in all, and by band of the bound."""

    def shares(chosen: np.ndarray) -> dict[str, Any]:
        return {
            "phrases": int(chosen.sum()),
            "within": share_within(bias[chosen], bound[chosen]),
            "control_within": share_within(control[chosen], bound[chosen]),
        }

    by_band = [{"band": name, **shares(chosen)} for name, chosen in bands(bound).items()]
    return {**shares(np.ones(len(bound), bool)), "mean_bias": float(bias.mean()), "bands": by_band}


def summarize_order(bound: np.ndarray, bias: np.ndarray, reversed_bias: np.ndarray) -> dict[str, Any]:
    """For the phrases whose reverse is a target too (section 5.4)."""
    both = ~np.isnan(reversed_bias)
    return {
        "phrases": int(both.sum()),
        "within": share_within(bias[both], bound[both]),
        "reversed_within": share_within(reversed_bias[both], bound[both]),
    }

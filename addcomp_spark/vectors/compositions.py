"""The ways to make a phrase's vector from those of its two parts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Composition:
    name: str
    compose: Callable[[np.ndarray, np.ndarray], np.ndarray]


def _average(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first + second) / 2


# The composition that the bound is about (Definition 5).
ADDITIVE = Composition("additive", _average)

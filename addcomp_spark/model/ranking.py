"""Scoring the answers to "a is to b as c is to what?", and picking the best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from addcomp_spark.model.lengths import to_unit

DEFAULT_TOP = 10
# Each has a text and its score.
Neighbours = list[dict[str, Any]]

# Levy and Goldberg (2014) have 0.001. This is gensim's value, so that the two tools agree.
_EPSILON = 1e-6


def cos_add(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """3CosAdd, from the candidates' cosines with a, b and c. It ranks as the cosine with b − a + c does."""
    return b - a + c


def cos_mul(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """3CosMul: b · c / a, once the cosines are moved into [0, 1]."""
    return (b + 1) * (c + 1) / (a + (1 + 2 * _EPSILON)) / 2


OBJECTIVES = {"3cosadd": cos_add, "3cosmul": cos_mul}


def analogy_scores(
    asked: np.ndarray, objective: str, cosines: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """From the unit vectors of a, b and c. 3CosAdd's scores are the cosines with b − a + c."""
    if objective == "3cosadd":
        return cosines(to_unit(cos_add(*asked)[None])[0])[0]
    return cos_mul(*cosines(asked))


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """The places of the highest scores, best first. A score of −∞ rules its place out."""
    least = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    places = np.flatnonzero(scores >= least)
    places = places[np.argsort(-scores[places], kind="stable")][:top]
    return places[scores[places] > -np.inf]

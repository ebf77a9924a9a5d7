"""Scoring the answers to "a is to b as c is to what?", and picking the best."""

import numpy as np

# Levy and Goldberg (2014) have 0.001. This is gensim's value, so that the two tools agree.
_EPSILON = 1e-6


def cos_add(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """3CosAdd, from the candidates' cosines with a, b and c. It ranks as the cosine with b − a + c does."""
    return b - a + c


def cos_mul(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """3CosMul: b · c / a, once the cosines are moved into [0, 1]."""
    return (b + 1) * (c + 1) / (a + (1 + 2 * _EPSILON)) / 2


OBJECTIVES = {"3cosadd": cos_add, "3cosmul": cos_mul}


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """The places of the highest scores, best first. A score of −∞ rules its place out."""
    places = np.argpartition(-scores, top)[:top] if top < len(scores) else np.arange(len(scores))
    places = places[np.lexsort((places, -scores[places]))]
    return places[scores[places] > -np.inf]

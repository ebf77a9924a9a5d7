"""Scoring the answers to "a is to b as c is to what?", and picking the best."""

from collections.abc import Callable, Iterator
from itertools import islice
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


def ranked(
    scores: np.ndarray, text_at: Callable[[int], str], is_left_out: Callable[[str], bool], top: int, key: str
) -> Neighbours:
    rows = ({"text": text_at(index), key: float(scores[index])} for index in _best_first(scores, top))
    return list(islice((row for row in rows if not is_left_out(str(row["text"]))), top))


def _best_first(scores: np.ndarray, expected: int) -> Iterator[int]:
    """All indices, sorted only as far as they are asked for."""
    done = 0
    while done < len(scores):
        stop = 4 * (done + expected)
        yield from best(scores, stop)[done:].tolist()
        done = stop


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """The indices of the highest scores, best first. A score of −∞ rules its index out."""
    threshold = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    indices = np.flatnonzero(scores >= threshold)
    indices = indices[np.argsort(-scores[indices], kind="stable")][:top]
    return indices[scores[indices] > -np.inf]

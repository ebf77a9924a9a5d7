"""Additive composition, with the two sides of Near-far contexts (section 3.2), and the tensor baseline."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np

from addcomp_spark.model.lengths import to_unit, unit
from addcomp_spark.model.vocabulary import WordIds


class Rows(Protocol):
    """Unit vectors by word id."""

    def __getitem__(self, ids: np.ndarray, /) -> np.ndarray: ...


class WordVectors(NamedTuple):
    """With ordinary contexts, all three are the same."""

    alone: Rows
    first: Rows  # v^{s•}
    second: Rows  # v^{•t}


def compose(vectors: WordVectors, phrases: Sequence[WordIds]) -> np.ndarray:
    """The average of each phrase's words, scaled to length 1. There must be a phrase."""
    by_length = defaultdict(list)
    for index, phrase in enumerate(phrases):
        by_length[len(phrase)].append(index)
    sums = [
        sum(word_factors(vectors, [phrases[index] for index in indices])) for indices in by_length.values()
    ]
    order = np.argsort(np.concatenate(list(by_length.values())))
    return to_unit(np.vstack(sums))[0][order]


def fold(
    compose_two: Callable[[np.ndarray, np.ndarray], np.ndarray], factors: list[np.ndarray]
) -> np.ndarray:
    """A learned composition of two words, applied to a phrase of any length from the right."""
    return reduce(lambda rest, word: unit(compose_two(word, rest)), reversed(factors))


def tensor_cosines(vectors: WordVectors, a: Sequence[WordIds], b: Sequence[WordIds]) -> np.ndarray:
    """All the phrases have one length."""
    return tensor_cosine(word_factors(vectors, a), word_factors(vectors, b))


def tensor_cosine(a: list[np.ndarray], b: list[np.ndarray]) -> np.ndarray:
    """cos(s₁ ⊗ t₁, s₂ ⊗ t₂) = cos(s₁, s₂) · cos(t₁, t₂), so no tensor is formed."""
    return np.prod(list(map(cosines, a, b)), axis=0)


def word_factors(vectors: WordVectors, phrases: Sequence[WordIds]) -> list[np.ndarray]:
    """What stands for each position. An inner word is second in one pair and first in the next."""
    columns = np.array(phrases).T
    if len(columns) == 1:
        return [vectors.alone[columns[0]]]
    inner = [(vectors.first[ids] + vectors.second[ids]) / 2 for ids in columns[1:-1]]
    return [vectors.first[columns[0]], *inner, vectors.second[columns[-1]]]


def cosines(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Rounded, so that equal vectors tie at 1 and rounding error cannot rank them."""
    xy, xx, yy = (np.einsum("ij,ij->i", u, v, dtype=np.float64) for u, v in ((x, y), (x, x), (y, y)))
    return np.round(xy / np.sqrt(np.where(xx * yy > 0, xx * yy, 1)), 10)

"""Fitting a composition to the vectors that an embedding has for its frequent bigrams."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from addcomp_spark.embeddings.stored import Embedding
from addcomp_spark.model.lengths import unit
from addcomp_spark.queries.attested import attested_phrases
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import Compose


class Examples(NamedTuple):
    """A unit row for each bigram: of its first word, of its second, and its own."""

    first: np.ndarray
    second: np.ndarray
    natural: np.ndarray

    @staticmethod
    def of(store: RunStore, embedding: Embedding) -> Examples:
        """Listed phrases are left out, so that listing one changes no result."""
        pairs, natural = attested_phrases(store, embedding)
        frequent = len(embedding.phrases()[0])
        ids = {word: id_ for id_, word in enumerate(embedding.words)}
        s, t = np.array([(ids[s], ids[t]) for s, t in pairs[:frequent]]).T
        return Examples(embedding.first[s], embedding.second[t], natural[:frequent])

    def take(self, rows: np.ndarray) -> Examples:
        return Examples(*(side[rows] for side in self))


def compose_words(compose: Compose, words: Sequence[np.ndarray]) -> np.ndarray:
    """From each word's unit vector, as a matrix of one row. A longer phrase is composed from the right."""
    return reduce(lambda rest, word: unit(compose(word, rest)), reversed(words))[0]

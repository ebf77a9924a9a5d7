"""What can be scored: anything that has vectors for the words of a vocabulary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from addcomp_spark.embeddings.stored import Embedding
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.vocabulary import Term, Vocabulary

# Against a thousand queries, a block's cosines then stay in the processor's cache.
_BLOCK_WORDS = 1024


class System(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    def vectors(self, terms: Iterable[Term]) -> WordVectors:
        """Those of at least the words in these terms."""

    def cosines(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For one block of words after another: their ids, and a row of their cosines for each unit query."""


@dataclass(frozen=True)
class DenseSystem:
    name: str
    vocabulary: Vocabulary
    alone: np.ndarray
    first: np.ndarray
    second: np.ndarray

    @staticmethod
    def of(embedding: Embedding, vocabulary: Vocabulary) -> DenseSystem:
        return DenseSystem(embedding.name, vocabulary, embedding.vectors, embedding.first, embedding.second)

    def vectors(self, terms: Iterable[Term]) -> WordVectors:
        return WordVectors(self.alone, self.first, self.second)

    def cosines(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for start in range(0, len(self.alone), _BLOCK_WORDS):
            block = self.alone[start : start + _BLOCK_WORDS]
            yield np.arange(start, start + len(block)), queries @ block.T

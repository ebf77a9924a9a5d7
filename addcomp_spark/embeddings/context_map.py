"""A vector for anything that has contexts: a linear map of their counts, learnt on the core words.

It is the à la carte embedding of Khodak et al. (2018), with frequent contexts scaled down.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import progress
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.embeddings.tiles import Tiles
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.model.lengths import to_unit, unit
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.stacking import row_blocks

# So many vectors are worked on at once, which keeps the copies small.
BLOCK_ROWS = 1 << 14
# It matters only if there are hardly more core words than dimensions.
_RIDGE = 0.05


class Estimates(NamedTuple):
    vectors: np.ndarray  # of length 1, or 0 for a target with no contexts
    noise: np.ndarray  # the share of each squared length that is sampling error, from 0 to 1

    @staticmethod
    def stacked(blocks: Iterable[Estimates], rows: int, dim: int) -> Estimates:
        """Holding only one of the blocks at a time."""
        whole, done = Estimates(np.empty((rows, dim), np.float32), np.empty(rows)), 0
        for vectors, noise in blocks:
            some = slice(done, done + len(noise))
            whole.vectors[some], whole.noise[some] = vectors, noise
            done = some.stop
            progress.advance(done, rows)
        return whole


@dataclass(frozen=True)
class ContextMap:
    """A target's vector is the sum of a row of ``matrix`` for each of its context tokens."""

    matrix: np.ndarray

    @staticmethod
    def fit(
        counts: Iterable[csr_array], vectors: np.ndarray, shares: np.ndarray, weights: np.ndarray
    ) -> ContextMap:
        """From the core words' counts, vectors, shares of the corpus, and weights as contexts."""
        typical = np.average(vectors, axis=0, weights=shares * weights)
        contexts = (weights[:, None] * (vectors - typical)).astype(np.float32)
        features = np.vstack([unit(Tiles.of(rows).times(contexts)) for rows in counts]).astype(np.float64)
        ridge = _RIDGE * np.eye(features.shape[1])
        mixing = np.linalg.solve(features.T @ features + ridge, features.T @ vectors)
        return ContextMap((contexts @ mixing).astype(np.float32))

    def estimate(self, counts: csr_array) -> Estimates:
        """Tokens that were drawn independently would add their squared lengths, so that sum is the noise."""
        vectors, lengths = to_unit(Tiles.of(counts).times(self.matrix))
        by_chance = counts @ np.square(self.matrix).sum(axis=1, dtype=np.float64)
        noise = np.divide(by_chance, lengths**2, out=np.ones(len(lengths)), where=lengths > 0)
        return Estimates(vectors, np.minimum(noise, 1))

    def estimate_all(self, matrix: StoredMatrix, engine: Engine = DRIVER) -> Iterator[Estimates]:
        """For a stored matrix's rows, from the top and a block at a time."""

        def estimate_blocks(rows: csr_array, _: np.ndarray) -> list[Estimates]:
            return [self.estimate(block) for block in row_blocks(rows, BLOCK_ROWS)]

        return chain.from_iterable(RowSource(matrix).map(estimate_blocks, engine=engine))

"""Distances between natural and composed vectors, ‖w^{st} − ½(w^s + w^t)‖ (Definition 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.vectors.gram import COMPOSED, NATURAL, GramMeasure, products_of
from addcomp_spark.vectors.join import Sums, Triples, join
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.sources import RowSource


def distances(
    phrases: RowSource, parts: Sequence[RowSource], triples: Triples, space: Space, engine: Engine = DRIVER
) -> np.ndarray:
    """The sources give sparse parts of natural vectors."""
    return distances_and_norms(phrases, parts, triples, [space], engine)[0]


def distances_and_norms(
    phrases: RowSource, parts: Sequence[RowSource], triples: Triples, spaces: Sequence[Space], engine: Engine
) -> tuple[np.ndarray, np.ndarray]:
    """From one read: the distances in the last space, and the norms of the triples' phrases in each."""
    squares, norms = np.empty(len(triples)), np.empty((len(spaces), len(triples)))
    for batch in progress.in_turn(triples.batches()):
        sums = join(phrases, parts, triples.take(batch), _WithOffsets(spaces=spaces), engine)
        squares[batch] = products_of(np.array([NATURAL - COMPOSED]), sums, spaces[-1])[:, 0, 0]
        for number, space in enumerate(spaces):
            norms[number, batch] = space.norms_from(
                sums["phrase_dots"][:, 0, 0], sums["phrase_sums"][:, 0], sums["offset_dots"][:, number]
            )
    return np.sqrt(np.maximum(squares, 0)), norms


@dataclass(frozen=True)
class _WithOffsets(GramMeasure):
    """Also the phrase's inner product with the offset of each space."""

    spaces: Sequence[Space] = ()

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        dots = np.column_stack([phrases @ space.offset for space in self.spaces])
        return super().of_phrases(phrases, parts, indices, chosen) | {"offset_dots": dots[indices.phrase]}

"""Distances between natural and composed vectors, ‖w^{st} − ½(w^s + w^t)‖ (Definition 5)."""

from collections.abc import Sequence

import numpy as np

from addcomp_spark import progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.vectors.gram import COMPOSED, NATURAL, GramMeasure, products_of
from addcomp_spark.vectors.join import Triples, join
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.sources import RowSource


def distances(
    phrases: RowSource,
    parts: Sequence[RowSource],
    triples: Triples,
    space: Space,
    engine: Engine = DRIVER,
) -> np.ndarray:
    """The sources give sparse parts of natural vectors."""
    squares = np.empty(len(triples))
    for batch in progress.in_turn(triples.batches()):
        sums = join(phrases, parts, triples.take(batch), GramMeasure(), engine)
        squares[batch] = products_of(np.array([NATURAL - COMPOSED]), sums, space)[:, 0, 0]
    return np.sqrt(np.maximum(squares, 0))

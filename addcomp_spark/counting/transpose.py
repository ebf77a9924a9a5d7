"""``right`` from ``left``: their offsets mirror each other, so for each label one is the other's transpose.

That takes time in proportion to the cells, however long the corpus is.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from addcomp_spark.counting.kernels import Rows
from addcomp_spark.counting.matrix import Part, PartWriter, StoredMatrix
from addcomp_spark.counting.summing import Buckets, sum_matrices
from addcomp_spark.engine.jobs import parallelism
from addcomp_spark.jit import kernel
from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def store_transpose(
    spark: SparkSession, matrix: StoredMatrix, pairs: np.ndarray, folder: Location
) -> StoredMatrix:
    """``pairs`` is the most pairs that each target of the result can have."""
    buckets = Buckets.plan(pairs, matrix.shape[1], 1, parallelism(spark))

    def produce(part: Part) -> Iterator[Rows]:
        rows = matrix.read(part)
        counts, columns, starts = _transpose(rows.data, rows.indices, rows.indptr, part.first, matrix.words)
        for first, stop in buckets.bounds:
            cells = slice(starts[first], starts[stop])
            yield counts[cells], columns[cells], starts[first : stop + 1] - starts[first]

    writer = PartWriter.into(folder, matrix.words, matrix.is_labelled)
    return writer.commit(sum_matrices(spark, matrix.parts, produce, buckets, writer.write))


@kernel
def _transpose(counts: np.ndarray, columns: np.ndarray, starts: np.ndarray, first: int, words: int) -> Rows:
    """A counting sort by (context, label), after which targets and contexts change places."""
    ends = np.zeros(2 * words + 1, np.int64)
    for column in columns:
        is_far = column >= words
        ends[2 * (column - is_far * words) + is_far + 1] += 1
    ends = np.cumsum(ends)
    new_counts, new_columns, new_starts = np.empty_like(counts), np.empty_like(columns), ends[::2].copy()
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            is_far = columns[cell] >= words
            key = 2 * (columns[cell] - is_far * words) + is_far
            new_counts[ends[key]], new_columns[ends[key]] = counts[cell], is_far * words + first + row
            ends[key] += 1
    return new_counts, new_columns, new_starts

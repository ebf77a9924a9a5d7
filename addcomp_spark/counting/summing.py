"""Summing the sparse matrices that tasks make, one bucket of whole targets to each reducer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting import kernels
from addcomp_spark.engine.jobs import map_reduce

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Item = TypeVar("Item")
Result = TypeVar("Result")

# The most cells that a bucket can end with, which bounds a reducer's memory and a partition's size.
BUCKET_CELLS = 24_000_000
# The most cells that can arrive at one bucket, which bounds its time.
BUCKET_ARRIVALS = 96_000_000
# Below this many arrivals, a task costs more to start than to run.
LEAST_ARRIVALS = 500_000
# A reducer adds up what it holds whenever this much has come in.
BUFFER_BYTES = 64 << 20


@dataclass(frozen=True)
class Buckets:
    """Runs of consecutive targets, in a matrix with ``width`` columns."""

    bounds: Sequence[tuple[int, int]]
    width: int

    @staticmethod
    def plan(pairs: np.ndarray, width: int, senders: int, cores: int) -> Buckets:
        """Even buckets, given the most pairs that each target can have.

        A sender adds up its own pairs first, so it sends at most ``width`` cells even for "the".
        """
        cells, arrivals = np.minimum(pairs, width), np.minimum(pairs, width * senders)
        loads = np.cumsum(np.maximum(cells / BUCKET_CELLS, arrivals / BUCKET_ARRIVALS))
        total = loads[-1] if len(loads) else 0
        waves = max(2, int(np.ceil(total / cores)))
        count = max(int(np.ceil(total)), min(waves * cores, int(arrivals.sum()) // LEAST_ARRIVALS), 1)
        inner = np.searchsorted(loads, total * np.arange(1, count) / count, side="right")
        edges = np.unique([0, *inner, len(pairs)]).tolist()
        return Buckets(list(pairwise(edges)) or [(0, 0)], width)


def sum_matrices(
    spark: SparkSession,
    items: Sequence[Item],
    produce: Callable[[Item], Iterable[kernels.Rows]],
    buckets: Buckets,
    finish: Callable[[int, csr_array], Result],
) -> list[Result]:
    """``produce`` gives an item's rows for each bucket in turn, sorted and with no zero among them.

    ``finish`` runs in the reducer, on a bucket's first target and its summed rows.
    """

    def scatter(item: Item) -> Iterator[tuple[int, bytes]]:
        for bucket, rows in enumerate(produce(item)):
            if len(rows[0]):
                yield bucket, kernels.pack(*rows).tobytes()

    def gather(bucket: int, pieces: Iterator[bytes]) -> Result:
        first, stop = buckets.bounds[bucket]
        return finish(first, add_pieces(pieces, (stop - first, buckets.width)))

    return map_reduce(spark, items, scatter, len(buckets.bounds), gather)


def add_pieces(
    pieces: Iterable[bytes], shape: tuple[int, int], buffer_bytes: int = BUFFER_BYTES
) -> csr_array:
    held: list[bytes] = []
    fresh = 0
    for piece in pieces:
        held.append(piece)
        fresh += len(piece)
        if fresh > buffer_bytes:
            held, fresh = [kernels.pack(*_add(held, shape)).tobytes()], 0
    counts, columns, starts = _add(held, shape)
    return csr_array((counts, columns, starts.astype(np.int32)), shape=shape)


def _add(pieces: list[bytes], shape: tuple[int, int]) -> kernels.Rows:
    cursors = np.cumsum([0, *map(len, pieces)])[:-1]
    return kernels.add_packed(np.frombuffer(b"".join(pieces), np.uint8), cursors, *shape)

"""Counting a sparse matrix: every shard's rows are summed, one bucket of whole targets to each reducer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting import kernels
from addcomp_spark.counting.matrix_writer import PartWriter
from addcomp_spark.counting.shards import Shard
from addcomp_spark.storage.location import Location

# The most cells that a bucket can end with, which bounds a reducer's memory and a partition's size.
BUCKET_CELLS = 24_000_000
# The most cells that can arrive at one bucket, which bounds its time.
BUCKET_ARRIVALS = 96_000_000
# Below this many arrivals, a task costs more to start than to run.
MIN_ARRIVALS = 500_000
# A reducer adds up what it holds whenever this much has come in.
BUFFER_BYTES = 64 << 20


class Cooccurrences(Protocol):
    """What a matrix counts. It has a row for each target."""

    @property
    def width(self) -> int:
        """The number of columns."""

    @property
    def max_pairs(self) -> np.ndarray:
        """For each target, a limit on the (target, context) pairs that the corpus holds."""

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterable[kernels.SparseRows]:
        """The shard's counts for each run of targets in turn, sorted and with no zero among them."""


@dataclass(frozen=True)
class MatrixCounter:
    cooccurrences: Cooccurrences
    # In a reducer: what to keep of a bucket, given its first target and its rows.
    keep: Callable[[int, csr_array], Any]
    # On the driver: the result, given what was kept of each bucket.
    finish: Callable[[list[Any]], Any] = list

    @staticmethod
    def into(
        folder: Location,
        cooccurrences: Cooccurrences,
        *,
        is_labelled: bool = False,
        first_id: int = 0,
        prefix: str = "part",
    ) -> MatrixCounter:
        """One that writes Parquet files into a stage's working folder, and gives the ``StoredMatrix``."""
        words = cooccurrences.width // 2 if is_labelled else cooccurrences.width
        writer = PartWriter.into(folder, words, is_labelled, first_id)
        return MatrixCounter(cooccurrences, writer.write, partial(writer.commit, prefix=prefix))

    def buckets(self, shards: int, cores: int) -> list[range]:
        return plan_buckets(self.cooccurrences.max_pairs, self.cooccurrences.width, shards, cores)

    def count(self, shard: Shard, buckets: Sequence[range]) -> Iterator[bytes | None]:
        for counts, columns, starts in self.cooccurrences.rows(shard, buckets):
            yield kernels.pack(counts, columns, starts).tobytes() if len(counts) else None

    def add(self, bucket: range, pieces: Iterator[bytes]) -> Any:
        return self.keep(bucket.start, add_pieces(pieces, (len(bucket), self.cooccurrences.width)))


def plan_buckets(pairs: np.ndarray, width: int, shards: int, cores: int) -> list[range]:
    """Runs of consecutive targets that are about equal work, given the most pairs that each can have.

    A shard adds up its own pairs first, so it sends at most ``width`` cells even for "the".
    """
    cells, arrivals = np.minimum(pairs, width), np.minimum(pairs, width * shards)
    loads = np.cumsum(np.maximum(cells / BUCKET_CELLS, arrivals / BUCKET_ARRIVALS))
    total = loads[-1] if len(loads) else 0
    waves = max(2, int(np.ceil(total / cores)))
    worthwhile = min(waves * cores, int(arrivals.sum()) // MIN_ARRIVALS)
    count = max(int(np.ceil(total)), worthwhile, 1)
    inner = np.searchsorted(loads, total * np.arange(1, count) / count, side="right")
    edges = np.unique([0, *inner, len(pairs)]).tolist()
    return [range(first, stop) for first, stop in pairwise(edges)] or [range(0)]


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
    return kernels.as_matrix(_add(held, shape), shape[1])


def _add(pieces: list[bytes], shape: tuple[int, int]) -> kernels.SparseRows:
    cursors = np.cumsum([0, *map(len, pieces)])[:-1]
    return kernels.add_packed(np.frombuffer(b"".join(pieces), np.uint8), cursors, *shape)

"""The fast counter: each task adds up its share of the corpus before anything is shuffled."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting import kernels
from addcomp_spark.counting.kinds import Kind, Offsets
from addcomp_spark.counting.matrix import PartWriter, StoredMatrix
from addcomp_spark.counting.stream import Selection, Share, share_out, to_stream
from addcomp_spark.counting.summing import Buckets, sum_matrices
from addcomp_spark.counting.tables import Lexicon, Targets
from addcomp_spark.engine.jobs import parallelism
from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Result = TypeVar("Result")
# From a stream (see ``to_stream``) to the position and the target id of every occurrence in it.
Finder = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Tally:
    """What to count: where the targets occur, and which offsets from there are their contexts."""

    lexicon: Lexicon
    find: Finder
    offsets: Offsets
    # How often each target occurs, at most. It sizes the buckets.
    occurrences: np.ndarray

    @staticmethod
    def of_kind(kind: Kind, lexicon: Lexicon, targets: Targets, window: int) -> Tally:
        find = partial(find_bigrams, targets, kind.is_labelled) if kind.is_bigram else find_words
        return Tally(lexicon, find, kind.offsets(window), targets.counts)

    @property
    def all_offsets(self) -> np.ndarray:
        return np.array([offset for offsets in self.offsets.values() for offset in offsets], np.int64)

    def rows(self, share: Share, buckets: Buckets) -> Iterator[kernels.Rows]:
        stream, positions, starts = self._index(share)
        sizes = [len(offsets) for offsets in self.offsets.values()]
        first_columns = np.repeat(np.arange(len(sizes)) * len(self.lexicon), sizes)
        for first, stop in buckets.bounds:
            rows = starts[first : stop + 1]
            yield kernels.gather(stream, positions, rows, self.all_offsets, first_columns, buckets.width)

    def _index(self, share: Share) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The share's stream, and an inverted index of the targets in it."""
        streams, positions, targets, start = [], [], [], 0
        for block in share.read():
            stream = to_stream(block, self.lexicon, gap=int(np.abs(self.all_offsets).max()))
            found_at, found = self.find(stream)
            positions.append(np.add(found_at, start, dtype=np.uint32, casting="unsafe"))
            targets.append(found.astype(np.int32, copy=False))
            streams.append(stream)
            start += len(stream)
        index = kernels.group_positions(
            np.concatenate(positions), np.concatenate(targets), len(self.occurrences)
        )
        return np.concatenate(streams), *index


def find_words(stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positions = np.flatnonzero(stream >= 0)
    return positions, stream[positions]


def find_bigrams(targets: Targets, ordered: bool, stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    is_known = stream >= 0
    positions = np.flatnonzero(is_known[:-1] & is_known[1:])
    ids = targets.find(stream[positions], stream[1:][positions], ordered=ordered)
    found = np.flatnonzero(ids >= 0)
    return positions[found], ids[found]


def run_tally(
    spark: SparkSession,
    blocks: Sequence[StoredBlock],
    tally: Tally,
    finish: Callable[[int, csr_array], Result],
    select: Selection | None = None,
) -> list[Result]:
    """Count, and have the executors call ``finish`` with each bucket's first target and its rows."""
    cores = parallelism(spark)
    shares = share_out(blocks, cores, select)
    width = len(tally.lexicon) * len(tally.offsets)
    buckets = Buckets.plan(tally.occurrences * len(tally.all_offsets), width, len(shares), cores)
    return sum_matrices(spark, shares, partial(tally.rows, buckets=buckets), buckets, finish)


def store_tally(
    spark: SparkSession,
    blocks: Sequence[StoredBlock],
    tally: Tally,
    folder: Location,
    *,
    select: Selection | None = None,
    first_id: int = 0,
    prefix: str = "part",
) -> StoredMatrix:
    """Count into Parquet files in a stage's working folder."""
    writer = PartWriter.into(folder, len(tally.lexicon), len(tally.offsets) > 1, first_id)
    return writer.commit(run_tally(spark, blocks, tally, writer.write, select), prefix)

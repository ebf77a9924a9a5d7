"""The default recipe's own counts: word2vec's weighted window in expectation, and a word's two neighbours.

word2vec drops a token of a frequent word with some probability, which draws the others closer, and weighs a
context down linearly with its distance. Here nothing is random: a token takes up as much room as its chance
of being kept. Rooms and weights are whole numbers, so sums do not depend on how the corpus is shared out.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting import kernels
from addcomp_spark.counting.matrix import PartWriter
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.counting.stream import GAP, Share, share_out
from addcomp_spark.counting.summing import Buckets, sum_matrices
from addcomp_spark.counting.tables import Lexicon
from addcomp_spark.counting.tally import find_words
from addcomp_spark.embeddings.tiles import Blocks
from addcomp_spark.engine.jobs import parallelism
from addcomp_spark.engine.session import get_session
from addcomp_spark.jit import kernel
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# The room of a token that is always kept.
FULL_ROOM = 32
# Up to this many tokens are counted on the driver in less time than Spark takes to start.
DRIVER_TOKENS = 5_000_000
_LOOK_AHEAD = 8


@dataclass(frozen=True)
class WeightedWindow:
    """Columns: every word in the window, then the first ``neighbours`` words just before, then just after."""

    lexicon: Lexicon
    rooms: np.ndarray  # by lexicon id, from 1 to FULL_ROOM
    # A context weighs this much, less the room of the tokens between it and the target. A neighbour weighs 1.
    reach: int
    neighbours: int

    @property
    def column_words(self) -> np.ndarray:
        return np.concatenate(
            [np.arange(size) for size in (len(self.lexicon), self.neighbours, self.neighbours)]
        )

    def buckets(self, senders: int, cores: int) -> Buckets:
        counts = self.lexicon.counts
        contexts = int(2 * self.reach / np.average(self.rooms, weights=counts)) + 2
        return Buckets.plan(counts * contexts, len(self.column_words), senders, cores)

    def rows(self, share: Share, buckets: Buckets) -> Iterator[kernels.Rows]:
        stream = share.stream(self.lexicon, gap=1)
        positions, words = find_words(stream)
        positions, starts = kernels.group_positions(positions.astype(np.uint32), words, len(self.lexicon))
        for first, stop in buckets.bounds:
            own = starts[first : stop + 1]
            rows = kernels.empty_rows(
                stop - first, np.minimum(np.diff(own) * 2 * (self.reach + 1), buckets.width).sum()
            )
            window = self.rooms, self.reach, self.neighbours
            _gather(stream, positions, own, window, kernels.new_accumulator(buckets.width), rows)
            yield kernels.trimmed(*rows)


@contextmanager
def counted(store: RunStore, window: WeightedWindow, spark: SparkSession | None) -> Iterator[Blocks]:
    """Count the stored corpus. The counts can be read until the block ends."""
    blocks, width = stored_blocks(store), len(window.column_words)
    if sum(block.tokens for block in blocks) <= DRIVER_TOKENS:
        parts = [
            csr_array(rows, shape=(len(rows[2]) - 1, width))
            for rows in window.rows(Share(blocks), window.buckets(1, 1))
        ]
        yield lambda: parts
        return
    spark = get_session(spark)
    cores = parallelism(spark)
    shares = share_out(blocks, cores)
    buckets = window.buckets(len(shares), cores)
    with store.scratch() as folder:
        writer = PartWriter.into(folder, width, is_labelled=False)
        matrix = writer.commit(
            sum_matrices(spark, shares, partial(window.rows, buckets=buckets), buckets, writer.write)
        )
        yield lambda: (rows for _, rows in matrix.partitions())


@kernel
def _gather(
    stream: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    window: tuple[np.ndarray, int, int],
    accumulator: kernels.Accumulator,
    rows: kernels.Rows,
) -> None:
    (rooms, reach, neighbours), (sums, touched, _, _) = window, accumulator
    for row in range(len(starts) - 1):
        found = np.int64(0)
        for occurrence in range(starts[row], starts[row + 1]):
            position, coming = (
                positions[occurrence],
                positions[min(occurrence + _LOOK_AHEAD, len(positions) - 1)],
            )
            for side in range(2):
                step = 2 * side - 1
                prefetch(stream, coming + 7 * step)
                at, weight = position + step, reach
                word = np.int64(stream[at])
                if 0 <= word < neighbours:
                    found = _add(sums, touched, found, len(rooms) + side * neighbours + word, 1)
                while weight > 0 and word != GAP:
                    if word >= 0:  # As in word2vec, a word outside the lexicon takes no room.
                        found = _add(sums, touched, found, word, weight)
                        weight -= rooms[np.uint64(word)]
                    at += step
                    word = np.int64(stream[np.uint64(at)])
        kernels.drain(accumulator, found, rows, row)


@kernel
def _add(sums: np.ndarray, touched: np.ndarray, found: np.int64, column: np.int64, weight: int) -> np.int64:
    touched[np.uint64(found)] = column
    found += sums[np.uint64(column)] == 0
    sums[np.uint64(column)] += weight
    return found

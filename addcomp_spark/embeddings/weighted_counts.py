"""The default recipe's own counts: word2vec's weighted window in expectation, and a word's two neighbours.

word2vec drops a token of a frequent word with some probability, which draws the others closer, and weighs a
context down linearly with its distance. Here nothing is random: a token takes up as much room as its chance
of being kept. Rooms and weights are whole numbers, so sums do not depend on how the corpus is shared out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from addcomp_spark.counting import kernels
from addcomp_spark.counting.contexts import inverted_index
from addcomp_spark.counting.finders import WordFinder
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import GAP, Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.embeddings.tiles import Blocks
from addcomp_spark.jit import kernel
from addcomp_spark.storage.store import RunStore

# The room of a token that is always kept.
FULL_ROOM = 32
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

    @property
    def width(self) -> int:
        return len(self.lexicon) + 2 * self.neighbours

    @property
    def most_pairs(self) -> np.ndarray:
        counts = self.lexicon.counts
        return counts * (int(2 * self.reach / np.average(self.rooms, weights=counts)) + 2)

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        stream = shard.stream(self.lexicon, 1)
        positions, starts = shard.once(inverted_index, WordFinder(self.lexicon), len(self.lexicon), 1)
        for bucket in buckets:
            own = starts[bucket.start : bucket.stop + 1]
            cells = np.minimum(np.diff(own) * 2 * (self.reach + 1), self.width).sum()
            rows = kernels.empty_rows(len(bucket), cells)
            window = self.rooms, self.reach, self.neighbours
            _gather(stream, positions, own, window, kernels.new_accumulator(self.width), rows)
            yield kernels.trimmed(*rows)


@contextmanager
def counted(store: RunStore, window: WeightedWindow, spark: object = None) -> Iterator[Blocks]:
    """Count the stored corpus. The counts can be read until the block ends."""
    with store.scratch() as folder:
        [matrix] = scan(store, [MatrixCounter.into(folder, window)])
        yield lambda: (rows for _, rows in matrix.partitions())


@kernel
def _gather(
    stream: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    window: tuple[np.ndarray, int, int],
    accumulator: kernels.Accumulator,
    rows: kernels.SparseRows,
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

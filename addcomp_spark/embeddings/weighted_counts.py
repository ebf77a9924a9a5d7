"""The counts of weighted-sgns: word2vec's weighted window in expectation, and a word's two neighbours.

word2vec drops a token of a frequent word with some probability, which draws the others closer, and weighs a
context down linearly with its distance. Here nothing is random: a token's *stride*, the distance that it puts
between its neighbours, is its chance of being kept. Strides and weights are whole numbers, so sums do not
depend on how the corpus is divided.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.counting import kernels
from addcomp_spark.counting.contexts import inverted_index
from addcomp_spark.counting.finders import WordFinder
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.counting.shards import GAP, Shard
from addcomp_spark.jit import kernel

# The stride of a token that is always kept.
FULL_STRIDE = 32
# These two were tuned on WS-353, MSR and BiRD.
_SAMPLE = 1e-4
_NEIGHBOURS = 2000
_LOOK_AHEAD = 8


@dataclass(frozen=True)
class WeightedWindow:
    """Columns: every word in the window, then the first ``neighbours`` words just before, then just after."""

    lexicon: Lexicon
    strides: np.ndarray  # by lexicon id, from 1 to FULL_STRIDE
    # A context weighs this much, less the strides between it and the target. A neighbour weighs 1.
    reach: int
    neighbours: int

    @staticmethod
    def of(lexicon: Lexicon, window: int) -> WeightedWindow:
        strides = np.ceil(keep_chances(lexicon.counts) * FULL_STRIDE).astype(np.int64)
        return WeightedWindow(lexicon, strides, window * FULL_STRIDE, min(_NEIGHBOURS, len(lexicon)))

    @property
    def column_words(self) -> np.ndarray:
        return np.concatenate(
            [np.arange(size) for size in (len(self.lexicon), self.neighbours, self.neighbours)]
        )

    @property
    def width(self) -> int:
        return len(self.lexicon) + 2 * self.neighbours

    @property
    def max_pairs(self) -> np.ndarray:
        counts = self.lexicon.counts
        return counts * (int(2 * self.reach / np.average(self.strides, weights=counts)) + 2)

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        stream = shard.stream(self.lexicon, 1)
        positions, starts = shard.once(inverted_index, WordFinder(self.lexicon), len(self.lexicon), 1)
        for bucket in buckets:
            own = starts[bucket.start : bucket.stop + 1]
            cells = np.minimum(np.diff(own) * 2 * (self.reach + 1), self.width).sum()
            rows = kernels.empty_rows(len(bucket), cells)
            window = self.strides, self.reach, self.neighbours
            _gather(stream, positions, own, window, kernels.new_accumulator(self.width), rows)
            yield kernels.trimmed(*rows)


def keep_chances(counts: np.ndarray) -> np.ndarray:
    """The chance that word2vec's subsampling keeps a token of each word."""
    ratios = _SAMPLE * counts.sum() / counts
    return np.minimum(np.sqrt(ratios) + ratios, 1).astype(np.float32)


@kernel
def _gather(
    stream: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    window: tuple[np.ndarray, int, int],
    accumulator: kernels.Accumulator,
    rows: kernels.SparseRows,
) -> None:
    (strides, reach, neighbours), (sums, touched, _, _) = window, accumulator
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
                    found = _add(sums, touched, found, len(strides) + side * neighbours + word, 1)
                while weight > 0 and word != GAP:
                    if word >= 0:  # As in word2vec, a word outside the lexicon adds no distance.
                        found = _add(sums, touched, found, word, weight)
                        weight -= strides[np.uint64(word)]
                    at += step
                    word = np.int64(stream[np.uint64(at)])
        kernels.drain(accumulator, found, rows, row)


@kernel
def _add(sums: np.ndarray, touched: np.ndarray, found: np.int64, column: np.int64, weight: int) -> np.int64:
    touched[np.uint64(found)] = column
    found += sums[np.uint64(column)] == 0
    sums[np.uint64(column)] += weight
    return found

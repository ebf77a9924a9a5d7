"""Finding where targets occur in a shard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from addcomp_spark.counting import kernels
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matching import Occurrences, Trie
from addcomp_spark.counting.shards import Shard


class Finder(Protocol):
    """Hashable, so that counters with equal finders search a shard once."""

    def __call__(self, shard: Shard, gap: int) -> Occurrences: ...


@dataclass(frozen=True)
class WordFinder:
    lexicon: Lexicon

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        stream = shard.stream(self.lexicon, gap)
        is_known = stream >= 0
        return np.arange(len(stream), dtype=np.uint32)[is_known], stream[is_known]


@dataclass(frozen=True)
class PhraseFinder:
    trie: Trie

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        return self.trie.match(shard.stream(self.trie.lexicon, gap), shard.breaks(gap))


def inverted_index(shard: Shard, finder: Finder, targets: int, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of all occurrences by target, and where each target's begin."""
    positions, found = finder(shard, gap)
    return kernels.group_positions(
        positions.astype(np.uint32, copy=False), found.astype(np.int32, copy=False), targets
    )


@dataclass(frozen=True)
class OccurrenceCounter:
    """Gives how often each of a finder's targets occurs."""

    finder: Finder
    targets: int
    gap: int = 1  # With the gap of another counter, the two search the shard once.

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[np.ndarray]:
        _, starts = shard.once(inverted_index, self.finder, self.targets, self.gap)
        yield np.diff(starts)

    def add(self, bucket: int, pieces: Iterator[np.ndarray]) -> np.ndarray:
        return sum(pieces, np.zeros(self.targets, np.int64))

    def finish(self, totals: list[np.ndarray]) -> np.ndarray:
        return totals[0]

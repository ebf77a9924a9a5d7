"""Finding where targets occur in a shard."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matching import match_phrases
from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.targets import Targets

# For every occurrence, its place in the shard's stream and its target's id.
Occurrences = tuple[np.ndarray, np.ndarray]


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


@dataclass(frozen=True, eq=False)
class PhraseFinder:
    """An occurrence is at its first word, and crosses no break. Nested and overlapping ones all count."""

    phrases: Phrases
    targets: np.ndarray  # the target that each phrase counts for, or -1 if it serves only as a part

    @staticmethod
    def of_bigrams(lexicon: Lexicon, bigrams: Targets, *, ordered: bool) -> PhraseFinder:
        s, t, ids = bigrams.s, bigrams.t, np.arange(len(bigrams))
        if not ordered:
            differ = s != t
            s, t, ids = np.append(s, t[differ]), np.append(t, s[differ]), np.append(ids, ids[differ])
        return PhraseFinder(Phrases(lexicon, s, t), ids)

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        stream = shard.stream(self.phrases.lexicon, gap)
        return match_phrases(self.phrases, self.targets, stream, shard.breaks(gap))


@dataclass(frozen=True)
class OccurrenceCounter:
    """Gives how often each of a finder's targets occurs."""

    finder: Finder
    targets: int

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[np.ndarray]:
        _, found = self.finder(shard, gap=1)
        yield np.bincount(found, minlength=self.targets)

    def add(self, bucket: int, pieces: Iterator[np.ndarray]) -> np.ndarray:
        return sum(pieces, np.zeros(self.targets, np.int64))

    def finish(self, totals: list[np.ndarray]) -> np.ndarray:
        return totals[0]

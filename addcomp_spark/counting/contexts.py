"""The fast counter of contexts: a task adds up its shard's, one target at a time, before any are shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.counting import kernels
from addcomp_spark.counting.finders import Finder, PhraseFinder, WordFinder
from addcomp_spark.counting.kinds import KINDS, Kind, Offsets
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.shards import Selection, Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.counting.targets import Targets
from addcomp_spark.storage.location import Location


@dataclass(frozen=True)
class Contexts:
    """Where the targets occur, and which offsets from there are their contexts."""

    lexicon: Lexicon  # of the contexts
    finder: Finder
    offsets: Offsets
    occurrences: np.ndarray  # How often each target occurs, at most. It sizes the buckets.
    extra_words: np.ndarray | None = None  # How much longer each target is than the offsets assume.
    selection: Selection | None = None  # The part of the corpus to count, if not all of it.

    @staticmethod
    def of_kind(kind: Kind, lexicon: Lexicon, targets: Targets, window: int) -> Contexts:
        finder: Finder = WordFinder(lexicon)
        if kind.is_bigram:
            finder = PhraseFinder.of_bigrams(lexicon, targets, ordered=kind.is_ordered)
        return Contexts(lexicon, finder, kind.offsets(window), targets.counts)

    @staticmethod
    def of_words(words: Lexicon, lexicon: Lexicon, window: int) -> Contexts:
        """Ordinary contexts for any words, such as rare ones."""
        return Contexts(lexicon, WordFinder(words), KINDS["word"].offsets(window), words.counts)

    @staticmethod
    def of_phrases(
        phrases: Phrases, ids: np.ndarray, occurrences: np.ndarray, lexicon: Lexicon, window: int
    ) -> Contexts:
        """Ordinary contexts for phrases of any length. Row i is for phrase ``ids[i]``."""
        targets = np.full(len(phrases), -1)
        targets[ids] = np.arange(len(ids))
        offsets = KINDS["unordered"].offsets(window)
        return Contexts(
            lexicon, PhraseFinder(phrases, targets), offsets, occurrences, phrases.lengths[ids] - 2
        )

    def into(self, folder: Location, first_id: int = 0, prefix: str = "part") -> MatrixCounter:
        """The counter that writes them into a stage's working folder."""
        is_labelled = len(self.offsets) > 1
        return MatrixCounter.into(folder, self, is_labelled=is_labelled, first_id=first_id, prefix=prefix)

    @property
    def width(self) -> int:
        return len(self.lexicon) * len(self.offsets)

    @property
    def most_pairs(self) -> np.ndarray:
        return self.occurrences * sum(map(len, self.offsets.values()))

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        if self.selection:
            shard = shard.select(self.selection)
        offsets = np.array([offset for own in self.offsets.values() for offset in own], np.int64)
        labels = np.array([label for label, own in enumerate(self.offsets.values()) for _ in own])
        gap = max(1, int(np.abs(offsets).max()))
        stream = shard.stream(self.lexicon, gap)
        positions, starts = shard.once(inverted_index, self.finder, len(self.occurrences), gap)
        for bucket in buckets:
            own = starts[bucket.start : bucket.stop + 1]
            extra = None if self.extra_words is None else self.extra_words[bucket.start : bucket.stop]
            yield kernels.gather(
                stream, positions, own, offsets, labels * len(self.lexicon), self.width, extra
            )


def inverted_index(shard: Shard, finder: Finder, targets: int, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of all occurrences by target, and where each target's begin."""
    places, found = finder(shard, gap)
    return kernels.group_positions(
        places.astype(np.uint32, copy=False), found.astype(np.int32, copy=False), targets
    )

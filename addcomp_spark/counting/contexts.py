"""The fast counter of contexts: a task adds up its shard's, one target at a time, before any are shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from addcomp_spark.counting import kernels
from addcomp_spark.counting.finders import Finder, PhraseFinder, WordFinder, inverted_index
from addcomp_spark.counting.kinds import KINDS, Kind, Offsets
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matching import Trie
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
    min_gap: int = 1  # Counters with the same gap share the shard's stream, and the search of it.

    @staticmethod
    def of_kind(kind: Kind, lexicon: Lexicon, targets: Targets, window: int) -> Contexts:
        finder: Finder = WordFinder(lexicon)
        if kind.is_bigram:
            finder = PhraseFinder(Trie.of_bigrams(lexicon, targets, ordered=kind.is_ordered))
        return Contexts(lexicon, finder, kind.offsets(window), targets.counts)

    @staticmethod
    def of_words(words: Lexicon, lexicon: Lexicon, window: int) -> Contexts:
        """Ordinary contexts for any words, such as rare ones."""
        return Contexts(lexicon, WordFinder(words), KINDS["word"].offsets(window), words.counts)

    @staticmethod
    def of_phrases(phrases: pa.Array, occurrences: np.ndarray, lexicon: Lexicon, window: int) -> Contexts:
        """Ordinary contexts for distinct phrases of any length, each with spaces between its words."""
        trie, offsets = Trie.of_texts(phrases), KINDS["unordered"].offsets(window)
        return Contexts(lexicon, PhraseFinder(trie), offsets, occurrences, trie.lengths - np.int64(2))

    def into(self, folder: Location, first_id: int = 0, prefix: str = "part") -> MatrixCounter:
        """The counter that writes them into a stage's working folder."""
        is_labelled = len(self.offsets) > 1
        return MatrixCounter.into(folder, self, is_labelled=is_labelled, first_id=first_id, prefix=prefix)

    @property
    def gap(self) -> int:
        """What the stream needs between sentences, so that no offset reaches the next one."""
        return max(self.min_gap, *(abs(offset) for own in self.offsets.values() for offset in own))

    @property
    def width(self) -> int:
        return len(self.lexicon) * len(self.offsets)

    @property
    def max_pairs(self) -> np.ndarray:
        return self.occurrences * sum(map(len, self.offsets.values()))

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        if self.selection:
            shard = shard.select(self.selection)
        offsets = np.array([offset for own in self.offsets.values() for offset in own], np.int64)
        labels = np.array([label for label, own in enumerate(self.offsets.values()) for _ in own])
        stream = shard.stream(self.lexicon, self.gap)
        positions, starts = shard.once(inverted_index, self.finder, len(self.occurrences), self.gap)
        for bucket in buckets:
            own = starts[bucket.start : bucket.stop + 1]
            extra = None if self.extra_words is None else self.extra_words[bucket.start : bucket.stop]
            yield kernels.gather(
                stream, positions, own, offsets, labels * len(self.lexicon), self.width, extra
            )

"""Finding a list of words and terms in a shard, whatever the run's own lexicon holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.finders import OccurrenceCounter, Occurrences, PhraseFinder
from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class TextFinder:
    """Finds words, and terms of any length. The words' ids come first."""

    finder: PhraseFinder
    lengths: np.ndarray

    @staticmethod
    def of(words: pa.Array, terms: pa.Array) -> TextFinder:
        trie = Trie.of_texts(pa.concat_arrays([words, terms.cast(words.type)]))
        return TextFinder(PhraseFinder(trie), trie.lengths.astype(np.int64))

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        return self.finder(shard, gap)

    def count(self, store: RunStore) -> np.ndarray:
        """How often each occurs."""
        return scan(store, [OccurrenceCounter(self, len(self.lengths))], is_light=True)[0]

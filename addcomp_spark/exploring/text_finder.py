"""Finding a list of words and terms in a shard, whatever the run's own lexicon holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.finders import OccurrenceCounter, Occurrences, PhraseFinder, WordFinder
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class TextFinder:
    """Finds words, and terms of any length. The words' ids come first."""

    words: WordFinder
    terms: PhraseFinder
    lengths: np.ndarray

    @staticmethod
    def of(words: pa.Array, terms: pa.Array) -> TextFinder:
        split = pc.split_pattern(terms, " ")
        held = split.flatten().unique()
        lexicon = Lexicon(held, np.zeros(len(held), np.int64))
        phrases, ids = Phrases.spelling(
            lexicon, ([lexicon.ids[w] for w in term] for term in split.to_pylist())
        )
        targets = np.full(len(phrases), -1)
        targets[ids] = len(words) + np.arange(len(ids))
        lengths = np.concatenate([np.ones(len(words), np.int64), phrases.lengths[ids]])
        word_finder = WordFinder(Lexicon(words, np.zeros(len(words), np.int64)))
        return TextFinder(word_finder, PhraseFinder(phrases, targets), lengths)

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        places, ids = zip(self.words(shard, gap), self.terms(shard, gap), strict=True)
        return np.concatenate(places), np.concatenate(ids)

    def count(self, store: RunStore) -> np.ndarray:
        """How often each occurs."""
        return scan(store, [OccurrenceCounter(self, len(self.lengths))], is_light=True)[0]

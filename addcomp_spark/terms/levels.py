"""Exact counts of the n-grams that reach a threshold, with a pass for each length.

A run can only be frequent if its head and its tail are, so each pass counts few of the runs that it sees.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.word_counts import WordCounter
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.clauses import ClauseReader
from addcomp_spark.terms.counters import KeyCounter
from addcomp_spark.terms.habits import Habits
from addcomp_spark.terms.ngrams import Ngrams
from addcomp_spark.terms.repeats import with_repeats


@dataclass(frozen=True)
class Counted:
    reader: ClauseReader
    habits: Habits
    ngrams: Ngrams
    counts: np.ndarray  # by unit
    uses: np.ndarray  # the same, where a repeated sentence weighs as one


class _AnyWords(WordCounter):
    """A corpus in which no word reaches the threshold has no terms, which is no error."""

    def finish(self, totals: list[Any]) -> tuple[Lexicon, int]:
        return WordCounter(min_count=0).finish(totals)


def count_ngrams(store: RunStore, min_count: int, longest: int, cache: Location | None = None) -> Counted:
    [(lexicon, _)] = scan(store, [_AnyWords(min_count)])
    reader = with_repeats(store, ClauseReader(lexicon, cache), min_count)
    ngrams = Ngrams.of_words(lexicon)

    def next_level() -> KeyCounter:
        longest_so_far = np.flatnonzero(ngrams.lengths == ngrams.lengths.max(initial=1))
        return KeyCounter(reader, ngrams.matcher(longest_so_far).extensions, min_count)

    bigrams, table = scan(store, [next_level(), Habits.counter(reader)])
    habits, levels, ngrams = Habits.of_table(table), [bigrams], ngrams.extended(bigrams.keys)
    while len(levels[-1].keys) and len(levels) + 1 < longest:
        levels += scan(store, [next_level()])
        ngrams = ngrams.extended(levels[-1].keys)
    counts = np.concatenate([lexicon.counts, *(level.counts for level in levels)])
    uses = np.concatenate([habits.uses, *(level.uses for level in levels)])
    return Counted(reader, habits, ngrams, counts, uses)

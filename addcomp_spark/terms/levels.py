"""Exact counts of the n-grams that reach a threshold, with a pass for each length.

A run can only be frequent if its head and its tail are, so each pass counts few of the runs that it sees.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from addcomp_spark import progress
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


def count_ngrams(store: RunStore, min_count: int, longest: int, cache: Location | None = None) -> Counted:
    lexicon, _ = scan(store, [WordCounter(min_count)])[0]
    reader = with_repeats(store, ClauseReader(lexicon, cache), min_count)
    ngrams, counts, uses = Ngrams.of_words(lexicon), [lexicon.counts], []
    for length in range(2, longest + 1):
        progress.advance(length, longest + 3)
        shorter = np.flatnonzero(ngrams.lengths == length - 1)
        if not len(shorter):
            break
        counter = KeyCounter(reader, ngrams.matcher(shorter).extensions, min_count)
        if length == 2:
            level, table = scan(store, [counter, Habits.counter(reader)])
            habits = Habits.of_table(table)
        else:
            (level,) = scan(store, [counter])
        ngrams = ngrams.extended(level.keys)
        counts.append(level.counts)
        uses.append(level.uses)
    return Counted(reader, habits, ngrams, np.concatenate(counts), np.concatenate([habits.uses, *uses]))

"""Which way round an unordered phrase is usually written."""

from dataclasses import replace

import numpy as np

from addcomp_spark.counting.finders import OccurrenceCounter, PhraseFinder
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.targets import Targets


def usual_order(counts: Counts, phrases: Targets) -> Targets:
    """The phrases, with s and t swapped wherever "t s" is the more frequent."""
    finder = PhraseFinder.of_bigrams(counts.lexicon, phrases, ordered=True)
    [forward] = scan(counts.store, [OccurrenceCounter(finder, len(phrases))])
    s, t = np.where(2 * forward >= phrases.counts, [phrases.s, phrases.t], [phrases.t, phrases.s])
    return replace(phrases, s=s, t=t)

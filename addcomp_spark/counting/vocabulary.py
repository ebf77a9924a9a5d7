"""The vocabulary: the words down to a low count, for the terms and the model. The lexicon is its start."""

import numpy as np

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.scan import CountedStage, scan
from addcomp_spark.counting.word_counts import WordCounter
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats

MIN_COUNT = 3


def vocabulary_stage() -> CountedStage:
    def finish(folder: Location, results: list[tuple[Lexicon, int]]) -> Stats:
        [(words, _)] = results
        write_table(folder / layout.part(0), words.to_table())
        return {"words": len(words)}

    stage = Stage(layout.VOCABULARY, "Building the lexicon", {"min_count": MIN_COUNT}, [layout.TOKENS])
    return CountedStage(stage, lambda _: [WordCounter(MIN_COUNT, may_be_empty=True)], finish)


def frequent_words(store: RunStore, min_count: int) -> Lexicon:
    """From the stored vocabulary if that reaches so low, and otherwise from a scan."""
    if not store.has(layout.VOCABULARY) or min_count < MIN_COUNT:
        return scan(store, [WordCounter(min_count, may_be_empty=True)])[0][0]
    words = Lexicon.from_table(store.table(layout.VOCABULARY))
    size = np.count_nonzero(words.counts >= min_count)
    return Lexicon(words.words[:size], words.counts[:size])

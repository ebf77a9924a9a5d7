"""The search for terms: count the n-grams, look closer at the promising ones, and write the best."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.scan import scan
from addcomp_spark.documents.frequencies import further_sections
from addcomp_spark.documents.table import Documents
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stats
from addcomp_spark.terms.candidates import Candidates
from addcomp_spark.terms.levels import NgramCounts, count_ngrams
from addcomp_spark.terms.parts import counted_columns
from addcomp_spark.terms.repeats import describe_repeats, reader_with_repeats
from addcomp_spark.terms.scoring import MIN_SCORE, TermScorer
from addcomp_spark.terms.stored import BEST_FIRST, SCHEMA, TYPES, without_identifiers
from addcomp_spark.terms.surfaces import SurfaceCounter
from addcomp_spark.terms.usage import Usage

_NGRAMS_PER_FILE = 2_000_000


def search(
    store: RunStore, min_count: int, max_words: int, folders: Mapping[str, Location]
) -> dict[str, Stats]:
    """Fill the folders of the stages that are wanted, and return their statistics."""
    with store.scratch() as cache:
        # One word more tells whether the longest are fragments.
        counted = count_ngrams(store, reader_with_repeats(store, cache), min_count, max_words + 1)
        return _write(store, counted, min_count, max_words, folders)


def _write(
    store: RunStore, counted: NgramCounts, min_count: int, max_words: int, folders: Mapping[str, Location]
) -> dict[str, Stats]:
    stats = {}
    if layout.NGRAMS in folders:
        stats[layout.NGRAMS] = _write_ngrams(counted, max_words, folders[layout.NGRAMS])
    if layout.TERMS in folders:
        terms = _ranking(store, Candidates.promising(counted, min_count, max_words, MIN_SCORE))
        write_table(folders[layout.TERMS] / layout.part(0), terms)
        types = terms["type"].to_pylist()
        stats[layout.TERMS] = {
            "terms": len(terms),
            "types": {name: types.count(name) for name in TYPES},
            "repeats": describe_repeats(store, counted.reader),
        }
    return stats


def _write_ngrams(counted: NgramCounts, max_words: int, folder: Location) -> Stats:
    ngrams = counted.ngrams
    units = np.flatnonzero((ngrams.lengths > 1) & (ngrams.lengths <= max_words))
    for number, some in enumerate(np.array_split(units, 1 + len(units) // _NGRAMS_PER_FILE)):
        words = ngrams.lengths[some].astype(np.int32)
        table = pa.table({"ngram": ngrams.texts(some), "words": words, "count": counted.counts[some]})
        write_table(folder / layout.part(number), table)
    return {"ngrams": len(units)}


def _ranking(store: RunStore, candidates: Candidates) -> pa.Table:
    counted = candidates.counted
    trie, texts = (
        Trie.of_units(counted.ngrams, candidates.units),
        counted.ngrams.texts(candidates.units),
    )
    usage_counter = Usage.counter(counted.reader, trie, counted.stats.topicality)
    table, surfaces = scan(store, [usage_counter, SurfaceCounter(counted.reader, trie, texts)])
    usage = Usage.of_table(table)
    scorer = TermScorer(candidates, usage)
    scores = scorer.scores
    chosen = scores >= MIN_SCORE
    units = candidates.units[chosen]
    columns = counted_columns(counted.ngrams, counted.counts, units) | {
        "surface": surfaces.filter(chosen),
        "type": scorer.types[chosen],
        "documents": usage.sections[chosen] - further_sections(Documents(store), texts.filter(chosen)),
        "score": scores[chosen],
        "gain": scorer.gains[chosen],
        "listed": np.zeros(len(units), bool),
    }
    return without_identifiers(pa.table(columns, schema=SCHEMA), "term").sort_by(BEST_FIRST)

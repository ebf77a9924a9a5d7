"""The search for terms: count the n-grams, look closer at the promising ones, and write the best."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.scan import scan
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stats
from addcomp_spark.terms.candidates import Candidates
from addcomp_spark.terms.levels import Counted, count_ngrams
from addcomp_spark.terms.parts import counted_columns
from addcomp_spark.terms.repeats import describe_repeats
from addcomp_spark.terms.scoring import LEAST_SCORE, Judgement
from addcomp_spark.terms.stored import BEST_FIRST, SCHEMA, TYPES
from addcomp_spark.terms.surfaces import SurfaceCounter
from addcomp_spark.terms.usage import Usage

_NGRAMS_PER_FILE = 2_000_000


def search(
    store: RunStore, min_count: int, longest: int, folders: Mapping[str, Location]
) -> dict[str, Stats]:
    """Fill the folders of the stages that are wanted, and return their statistics."""
    with store.scratch() as cache:
        # One word more tells whether the longest are fragments.
        return _write(store, count_ngrams(store, min_count, longest + 1, cache), min_count, longest, folders)


def _write(
    store: RunStore, counted: Counted, min_count: int, longest: int, folders: Mapping[str, Location]
) -> dict[str, Stats]:
    stats = {}
    if layout.NGRAMS in folders:
        stats[layout.NGRAMS] = _write_ngrams(counted, longest, folders[layout.NGRAMS])
    if layout.TERMS in folders:
        terms = _ranking(store, Candidates.promising(counted, min_count, longest, LEAST_SCORE))
        write_table(folders[layout.TERMS] / layout.part(0), terms)
        types = terms["type"].to_pylist()
        stats[layout.TERMS] = {
            "terms": len(terms),
            "types": {name: types.count(name) for name in TYPES},
            "repeats": describe_repeats(store, counted.reader),
        }
    return stats


def _write_ngrams(counted: Counted, longest: int, folder: Location) -> Stats:
    ngrams = counted.ngrams
    units = np.flatnonzero((ngrams.lengths > 1) & (ngrams.lengths <= longest))
    for number, some in enumerate(np.array_split(units, 1 + len(units) // _NGRAMS_PER_FILE)):
        words = ngrams.lengths[some].astype(np.int32)
        table = pa.table({"ngram": ngrams.texts(some), "words": words, "count": counted.counts[some]})
        write_table(folder / layout.part(number), table)
    return {"ngrams": len(units)}


def _ranking(store: RunStore, candidates: Candidates) -> pa.Table:
    counted = candidates.counted
    counter = Usage.counter(counted.reader, counted.ngrams, candidates.units, counted.habits.topicality)
    usage = Usage.of_table(scan(store, [counter])[0])
    judgement = Judgement(candidates, usage)
    scores = judgement.scores
    chosen = scores >= LEAST_SCORE
    units = candidates.units[chosen]
    columns = counted_columns(counted.ngrams, counted.counts, units)
    (surfaces,) = scan(
        store, [SurfaceCounter(counted.reader, counted.ngrams.matcher(units), columns["term"])]
    )
    columns |= {
        "surface": surfaces,
        "type": judgement.types[chosen],
        "documents": usage.documents[chosen],
        "score": scores[chosen],
        "gain": judgement.gains[chosen],
        "listed": np.zeros(len(units), bool),
    }
    return pa.table(columns, schema=SCHEMA).sort_by(BEST_FIRST)

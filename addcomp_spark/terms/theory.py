"""The stages that count the contexts of terms and measure them. The ranking needs neither."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.placement import MEASURING, choose_engine
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.terms.contexts import TermContexts
from addcomp_spark.terms.measures import TERM_SCHEME, ensure_scheme, measure_terms, shares_within_bound
from addcomp_spark.terms.stored import each_type_in_turn, stage_for, stage_table

# Of the terms that were found, so many are measured, the best of each type. That bounds the cost.
MOST_MEASURED = 50_000
_SOURCES = layout.TERMS, layout.KEPT_TERMS
_COUNTING = "Counting the contexts of terms"


def store_theory(store: RunStore) -> None:
    """Measure the found and the kept terms."""
    counts = Counts(store)
    ensure_scheme(counts)
    for source in _SOURCES:
        if contexts := store_contexts(counts, source):
            _store_measures(counts, source, contexts)


def store_contexts(counts: Counts, source: str) -> TermContexts | None:
    """Those of the terms in the stage ``source``, or None if none of them occurs."""
    store, terms = counts.store, _measurable(counts.store, source)
    if not len(terms):
        return None
    stage = Stage(stage_for(layout.TERM_CONTEXTS, source), _COUNTING, needs=[source, layout.LEXICON])
    if not store.is_current(stage):
        store.ensure(stage, lambda folder: TermContexts.count(counts, terms, folder))
    return TermContexts.read(counts, store.stored(stage.name), store.stats(stage.name))


@contextmanager
def contexts_of(counts: Counts, term: pa.Table) -> Iterator[tuple[TermContexts, int]]:
    """Contexts that hold this one row, and its number there. If none are stored, it is counted by itself."""
    store = counts.store
    for source in _SOURCES:
        number = pc.index(_measurable(store, source)["term"], term["term"][0]).as_py()
        is_stored = number >= 0 and store.has(stage_for(layout.TERM_CONTEXTS, source))
        if is_stored and (contexts := store_contexts(counts, source)):
            yield contexts, number
            return
    with store.scratch() as folder:
        with progress.step(_COUNTING):
            stats = TermContexts.count(counts, term, folder)
        yield TermContexts.read(counts, folder, stats), 0


def _store_measures(counts: Counts, source: str, contexts: TermContexts) -> None:
    def build(folder: Location) -> Stats:
        engine = choose_engine(
            counts.store.engine, MEASURING, sum(matrix.cells for matrix in contexts.wholes)
        )
        write_table(folder / layout.part(0), measure_terms(counts, contexts, engine))
        return {
            "terms": len(contexts.terms),
            "within_bound": shares_within_bound(counts, contexts, engine),
        }

    needs = [stage_for(layout.TERM_CONTEXTS, source), *counts.stages(*TERM_SCHEME.kinds)]
    counts.store.ensure(Stage(stage_for(layout.TERM_BIAS, source), "Measuring terms", needs=needs), build)


def _measurable(store: RunStore, source: str) -> pa.Table:
    terms = stage_table(store, source).filter(pc.field("count") > 0)
    return each_type_in_turn(terms).slice(0, MOST_MEASURED) if source == layout.TERMS else terms

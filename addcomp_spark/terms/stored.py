"""A run's terms as they are stored: those that were found, with those that the user kept or dropped."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

TYPES = NAME, TERM, IDIOM = "name", "term", "idiom"
SCHEMA = pa.schema(
    {
        "term": pa.string(),
        "surface": pa.string(),
        "type": pa.string(),
        "words": pa.int32(),
        "count": pa.int64(),
        "documents": pa.int64(),
        "score": pa.float64(),
        "gain": pa.float64(),
        "s": pa.string(),
        "t": pa.string(),
        "count_s": pa.int64(),
        "count_t": pa.int64(),
        "listed": pa.bool_(),
    }
)
_MEASURES = "bias", "bound", "noise", "denoised_bias", "compositionality", "weight"
THEORY = pa.schema({"term": pa.string()} | dict.fromkeys(_MEASURES, pa.float64()))
BEST_FIRST = [("score", "descending"), ("count", "descending"), ("term", "ascending")]


def read_terms(store: RunStore) -> pa.Table:
    """Best first. It is empty if no term has been found or listed."""
    found, kept = stage_table(store, layout.TERMS), stage_table(store, layout.KEPT_TERMS)
    dropped = stage_table(store, layout.DROPPED_TERMS)
    if not len(kept) and not len(dropped):
        return found
    # A kept term that was also found keeps its rank and its type.
    places = pc.index_in(kept["term"], found["term"].combine_chunks())
    for name in "score", "type":
        kept = kept.set_column(
            SCHEMA.get_field_index(name), name, pc.coalesce(found[name].take(places), kept[name])
        )
    edited = pa.array(kept["term"].to_pylist() + dropped["term"].to_pylist(), pa.string())
    return pa.concat_tables([found.filter(~pc.field("term").isin(edited)), kept]).sort_by(BEST_FIRST)


def stage_table(store: RunStore, name: str) -> pa.Table:
    return store.table(name) if store.has(name) else SCHEMA.empty_table()


def with_theory(store: RunStore, terms: pa.Table) -> pa.Table:
    """With the columns of ``THEORY``, which are null for a term that has not been measured."""
    measured = store.table(layout.TERM_BIAS) if store.stages(layout.TERM_BIAS) else THEORY.empty_table()
    places = pc.index_in(terms["term"], measured["term"].combine_chunks())
    for name in THEORY.names[1:]:
        terms = terms.append_column(name, measured[name].take(places))
    return terms


def each_type_in_turn(terms: pa.Table) -> pa.Table:
    """The best of each type, then the second best, and so on. By score alone, names crowd out the rest."""
    types, ranks = terms["type"].to_numpy(), np.zeros(len(terms), np.int64)
    for type_ in TYPES:
        ranks[types == type_] = np.arange(np.count_nonzero(types == type_))
    return terms.take(np.argsort(ranks, kind="stable"))


def stored_shares(store: RunStore) -> list[dict[str, Any]]:
    """The found terms' shares within the bound, by transform and length. Empty until they are measured."""
    name = stage_for(layout.TERM_BIAS, layout.TERMS)
    return store.stats(name)["within_bound"] if store.has(name) else []


def stage_for(folder: str, source: str) -> str:
    """The found and the kept terms are counted and measured apart, so that keeping one more is cheap."""
    return f"{folder}/of={source}"

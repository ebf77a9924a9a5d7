"""The terms that a user keeps or drops. They outlast any new search, and the later word on a term holds."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.counting.scan import scan
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.terms.clauses import ClauseReader
from addcomp_spark.terms.ngrams import Ngrams
from addcomp_spark.terms.parts import counted_columns
from addcomp_spark.terms.stored import NAME, SCHEMA, TERM
from addcomp_spark.terms.surfaces import SurfaceCounter
from addcomp_spark.terms.usage import Usage

_TITLES = {layout.KEPT_TERMS: "Counting listed terms", layout.DROPPED_TERMS: "Dropping terms"}


def edit_terms(store: RunStore, *, keep: Collection[str] = (), drop: Collection[str] = ()) -> None:
    """The phrases are normalised, with a space between their words."""
    if both := sorted(set(keep) & set(drop)):
        raise InputError(f"These are listed both to keep and to drop: {some_of(both)}")
    with store.writing():
        kept, dropped = _listed(store, layout.KEPT_TERMS), _listed(store, layout.DROPPED_TERMS)
        _store(store, layout.KEPT_TERMS, (kept | set(keep)) - set(drop), count_phrases)
        _store(store, layout.DROPPED_TERMS, (dropped | set(drop)) - set(keep), _bare)
    if keep:
        table = store.table(layout.KEPT_TERMS).filter(
            (pc.field("count") == 0) & pc.field("term").isin(list(keep))
        )
        if unseen := table["term"].to_pylist():
            progress.log.warning(
                "%d of %d listed terms never occur: %s", len(unseen), len(keep), some_of(unseen)
            )


def count_phrases(store: RunStore, phrases: list[str]) -> pa.Table:
    """A row for each phrase, whatever its count, from one pass over the corpus."""
    if not phrases:
        return SCHEMA.empty_table()
    ngrams, units = Ngrams.of_phrases(phrases)
    reader, terms = ClauseReader(ngrams.lexicon), pa.array(phrases)
    every_unit = Usage.counter(reader, ngrams, np.arange(len(ngrams)), np.ones(len(ngrams.lexicon)))
    table, surfaces = scan(store, [every_unit, SurfaceCounter(reader, ngrams.matcher(units), terms)])
    usage = Usage.of_table(table)
    columns = counted_columns(ngrams, usage.counts, units) | {
        "surface": surfaces,
        "type": np.where(usage.is_name[units], NAME, TERM),
        "documents": usage.documents[units],
        "score": np.zeros(len(units)),
        # As much as words could gain that only ever occur once, together. So no found term outbids it.
        "gain": (ngrams.lengths[units] - 1) * math.log(store.stats(layout.TOKENS)["tokens"]),
        "listed": np.ones(len(units), bool),
    }
    return pa.table(columns, schema=SCHEMA)


def _bare(store: RunStore, phrases: list[str]) -> pa.Table:
    return pa.table({"term": pa.array(phrases, pa.string())})


def _listed(store: RunStore, name: str) -> set[str]:
    if not store.has(name):
        return set()
    if not store.is_current(Stage(name, _TITLES[name], store.settings(name), [layout.TOKENS])):
        progress.log.warning(
            "%s is damaged, so the terms that were listed in it before are forgotten.", store.root / name
        )
        return set()
    return set(store.table(name)["term"].to_pylist())


def _store(
    store: RunStore, name: str, phrases: set[str], rows: Callable[[RunStore, list[str]], pa.Table]
) -> None:
    def build(folder: Location) -> Stats:
        write_table(folder / layout.part(0), rows(store, sorted(phrases)))
        return {"terms": len(phrases)}

    if phrases or store.has(name):
        settings = {"terms": hashlib.sha256("\n".join(sorted(phrases)).encode()).hexdigest()}
        store.ensure(Stage(name, _TITLES[name], settings, [layout.TOKENS]), build, overwrite=True)

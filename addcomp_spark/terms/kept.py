"""The tables of the terms that a user has kept and dropped. They follow from the corrections."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.listed import can_be_target
from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.ngrams import Ngrams
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.documents.frequencies import further_sections
from addcomp_spark.documents.table import Documents
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats, digest
from addcomp_spark.terms.clauses import ClauseReader
from addcomp_spark.terms.corrections import kept_with_breaks, read_corrections
from addcomp_spark.terms.parts import counted_columns
from addcomp_spark.terms.stored import NAME, SCHEMA, TERM
from addcomp_spark.terms.surfaces import SurfaceCounter
from addcomp_spark.terms.usage import Usage

_TITLES = {layout.KEPT_TERMS: "Counting listed terms", layout.DROPPED_TERMS: "Dropping terms"}


def store_kept_terms(counts: Counts) -> None:
    """A listed phrase that cannot be a target, being longer or having a rare word, is kept too."""
    store = counts.store
    keep, drop, listed = read_corrections(store)
    keep |= {phrase for phrase in listed - drop if not can_be_target(counts, phrase.split(" "))}
    punctuated = kept_with_breaks(store)
    _store(store, layout.KEPT_TERMS, keep, partial(_count_as_typed, store, punctuated), punctuated)
    _store(store, layout.DROPPED_TERMS, drop, lambda terms: pa.table({"term": terms}))


def _count_as_typed(store: RunStore, punctuated: dict[str, str], terms: pa.Array) -> pa.Table:
    """A term such as "Marsh & Sons" is counted across breaks, and its surface is what was typed."""
    is_punctuated = pc.is_in(terms, pa.array(punctuated, pa.string()))
    table = count_terms(store, terms.filter(is_punctuated), ignores_breaks=True)
    typed = pa.array([punctuated[term] for term in table["term"].to_pylist()], pa.string())
    table = table.set_column(SCHEMA.get_field_index("surface"), "surface", typed)
    return pa.concat_tables([count_terms(store, terms.filter(pc.invert(is_punctuated))), table])


def count_terms(store: RunStore, terms: pa.Array, *, ignores_breaks: bool = False) -> pa.Table:
    """A row for each term, whatever its count, from one pass over the corpus."""
    if not len(terms):
        return SCHEMA.empty_table()
    ngrams, units = Ngrams.of_phrases(terms)
    reader = ClauseReader(ngrams.lexicon, ignores_breaks=ignores_breaks)
    every_unit = Trie.of_units(ngrams, np.arange(len(ngrams)))
    usage_counter = Usage.counter(reader, every_unit, np.ones(len(ngrams.lexicon)))
    table, surfaces = scan(
        store, [usage_counter, SurfaceCounter(reader, Trie.of_units(ngrams, units), terms)]
    )
    usage = Usage.of_table(table)
    further = further_sections(Documents(store), terms, crosses_breaks=ignores_breaks)
    columns = counted_columns(ngrams, usage.counts, units) | {
        "surface": surfaces,
        "type": np.where(usage.is_name[units], NAME, TERM),
        "documents": np.maximum(usage.sections[units] - further, 0),
        "score": np.zeros(len(units)),
        # The highest possible PMI, so that no found term outbids it.
        "gain": (ngrams.lengths[units] - 1) * math.log(store.stats(layout.TOKENS)["tokens"]),
        "listed": np.ones(len(units), bool),
    }
    return pa.table(columns, schema=SCHEMA)


def _store(
    store: RunStore,
    name: str,
    phrases: set[str],
    rows: Callable[[pa.Array], pa.Table],
    typed: Mapping[str, str] = {},
) -> None:
    terms = sorted(phrase for phrase in phrases if " " in phrase)

    def build(folder: Location) -> Stats:
        write_table(folder / layout.part(0), rows(pa.array(terms, pa.string())))
        return {"terms": len(terms)}

    stage = Stage(
        name, _TITLES[name], {"terms": digest([typed.get(term, term) for term in terms])}, [layout.TOKENS]
    )
    if (terms or store.has(name)) and not store.is_current(stage, overwrite=True):
        store.ensure(stage, build, overwrite=True)

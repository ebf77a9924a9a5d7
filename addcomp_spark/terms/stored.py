"""A run's terms as they are stored: those that were found, with those that the user kept or dropped."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import read_corrections
from addcomp_spark.text.identifiers import MAY_BE_IDENTIFIER, is_identifier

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
BEST_FIRST = [("score", "descending"), ("count", "descending"), ("term", "ascending")]


def read_terms(store: RunStore) -> pa.Table:
    """Best first. It is empty if no term has been found or listed."""
    return store.load(_corrected_terms)


def _corrected_terms(store: RunStore) -> pa.Table:
    found, kept = without_identifiers(stage_table(store, layout.TERMS), "term"), kept_terms(store)
    dropped = list(read_corrections(store).drop)
    if not len(kept) and not dropped:
        return found
    # A kept term that was also found keeps its rank and its type.
    positions = pc.index_in(kept["term"], found["term"].combine_chunks())
    for name in "score", "type":
        kept = kept.set_column(
            SCHEMA.get_field_index(name), name, pc.coalesce(found[name].take(positions), kept[name])
        )
    edited = pa.array(kept["term"].to_pylist() + dropped, pa.string())
    return pa.concat_tables([found.filter(~pc.field("term").isin(edited)), kept]).sort_by(BEST_FIRST)


def kept_terms(store: RunStore) -> pa.Table:
    """Their table may lag behind the corrections, if a command was cut short."""
    dropped = pa.array(read_corrections(store).drop, pa.string())
    return without_identifiers(stage_table(store, layout.KEPT_TERMS), "term").filter(
        ~pc.field("term").isin(dropped)
    )


def without_identifiers(table: pa.Table, column: str) -> pa.Table:
    """Without the rows whose phrase holds an address or a long id."""
    suspects = table[column].filter(pc.match_substring_regex(table[column], MAY_BE_IDENTIFIER))
    words = pc.list_flatten(pc.split_pattern(suspects, " ")).unique()
    words = words.filter(pc.match_substring_regex(words, MAY_BE_IDENTIFIER)).to_pylist()
    if not (found := set(filter(is_identifier, words))):
        return table
    private = [phrase for phrase in suspects.to_pylist() if found.intersection(phrase.split(" "))]
    return table.filter(~pc.field(column).isin(private))


def stage_table(store: RunStore, name: str) -> pa.Table:
    return store.table(name) if store.has(name) else SCHEMA.empty_table()


def each_type_in_turn(terms: pa.Table) -> pa.Table:
    """The best of each type, then the second best, and so on. By score alone, names crowd out the rest."""
    types, ranks = terms["type"].to_numpy(), np.zeros(len(terms), np.int64)
    for type_ in TYPES:
        ranks[types == type_] = np.arange(np.count_nonzero(types == type_))
    return terms.take(np.argsort(ranks, kind="stable"))

"""The names, terms and idioms: a list to explore, and a map."""

import shlex
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.embeddings.stored import embedding_names
from addcomp_spark.model.model import Model
from addcomp_spark.phrases.stored import with_figures
from addcomp_spark.report.content import Column, Listing, Section, TermMap
from addcomp_spark.report.meanings import map_positions
from addcomp_spark.report.panels import COUNTS, FIGURES
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import TYPES, each_type_in_turn, read_terms

_COLUMNS: list[Column] = [
    ("term", "term", ""),
    ("type", "type", ""),
    ("verdict", "verdict", ""),
    *COUNTS,
    ("score", "score", ".2f"),
]
_MIN_MAPPED, _MAX_MAPPED = 10, 600


def sections(store: RunStore, terms: pa.Table, model: Model | None) -> list[Section]:
    if not len(terms):
        return []
    terms = each_type_in_turn(with_figures(store, terms))
    rows = terms.select([key for _, key, _ in [*_COLUMNS, *FIGURES]]).to_struct_array().to_pylist()
    note = "`addcomp terms RUN --to FILE.csv` exports them all."
    listing = Listing(
        "", [*_COLUMNS, *FIGURES], rows, note, name="terms", filter="type", shown_columns=len(_COLUMNS)
    )
    sizes = ", ".join(f"{len(own):,} {type_}{'s' * (len(own) > 1)}" for type_, own in by_type(terms).items())
    introduction = f"Phrases that the corpus uses as one unit: {sizes}. The best of each type come first."
    listed = Section("terms", "Terms", introduction, [listing])
    if not model or len(terms) < _MIN_MAPPED:
        return [listed]
    return [listed, _map_section(terms[:_MAX_MAPPED], model)]


def _map_section(terms: pa.Table, model: Model) -> Section:
    texts = terms["term"].to_pylist()
    introduction = (
        f"The first {len(texts):,} terms. Those that lie close are used alike; the axes and the longer "
        "distances mean nothing. Zoom in for more names, and move by dragging or with the arrow keys."
    )
    term_map = TermMap(texts, terms["type"].to_pylist(), partial(map_positions, model.encode(texts)))
    return Section("map", "Map", introduction, [term_map])


def by_type(terms: pa.Table) -> dict[str, pa.Table]:
    """Types that have no terms are left out."""
    return {type_: own for type_ in TYPES if len(own := terms.filter(pc.field("type") == type_))}


def next_steps(store: RunStore, run: str = "RUN") -> dict[str, str]:
    """Commands to try, by what they are for."""
    run, terms = shlex.quote(run), read_terms(store)
    # One that needs no escapes, and that no command would take for an option.
    plain = (text for text in terms["term"][:100].to_pylist() if text.replace(" ", "").isalnum())
    term = shlex.quote(next(plain, "TEXT"))
    steps = {
        "Explore it in a browser": f"addcomp serve {run}",
        "List the terms": f"addcomp terms {run}",
        "Ask if a phrase is literal": f"addcomp phrases {run} {term}",
        "Merge terms in a text": f"addcomp segment {run} FILE",
    }
    if not embedding_names(store):
        return steps | {"Give any text a vector": f"addcomp embed {run}"}
    return steps | {
        "Find similar terms": f"addcomp similar {run} {term}",
        "Ship the vectors": f"addcomp export {run} --to NAME.addcomp",
    }

"""The names, terms and idioms: a list to explore, and a map."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.embeddings.stored import embedding_names
from addcomp_spark.exploring.examples import short_examples
from addcomp_spark.exploring.meanings import Meanings, Mistakes, composing_mistakes, term_meanings
from addcomp_spark.report.content import Column, Listing, Panel, Row, Section, quoted
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import TYPES, each_type_in_turn, read_terms, with_theory

_COLUMNS: list[Column] = [
    ("term", "surface", ""),
    ("type", "type", ""),
    ("count", "count", ","),
    ("documents", "documents", ","),
    ("score", "score", ".2f"),
]
_COMPOSITIONALITY: Column = ("compositionality", "compositionality", ".2f")
_NAMED = 5
# More than a page has room for: rows, and rows with details.
_MOST_LISTED, _MOST_DETAILED = 30_000, 2000
_EXAMPLES = 4


def section(store: RunStore) -> Section | None:
    if not len(terms := with_theory(store, read_terms(store))):
        return None
    rows = each_type_in_turn(terms)[:_MOST_LISTED].to_pylist()
    texts = [row["term"] for row in rows[:_MOST_DETAILED]]
    examples, mistakes = short_examples(store, texts, _EXAMPLES), composing_mistakes(store, texts)
    meanings = term_meanings(store, texts)
    surfaces = dict(zip(terms["term"].to_pylist(), terms["surface"].to_pylist(), strict=True))
    details = [
        [_uses(row, quotes), *_meaning(row, meanings, errors, surfaces)]
        for row, quotes, errors in zip(rows, examples, mistakes, strict=False)
    ]
    is_measured = terms["compositionality"].null_count < len(terms)
    introduction = (
        "Runs of words that the corpus uses as one unit: names, technical terms, and idioms or set phrases. "
        "The higher the score, the surer that is. The best of each type come first. Choose one to see how it "
        "is used."
    )
    if is_measured:
        introduction += " Compositionality is about 1 if its parts keep their usual company, and 0 if not."
    note = f"`addcomp terms RUN --to FILE.csv` exports all {len(terms):,}."
    if len(rows) < len(terms):
        note = f"Only the best terms are here. `addcomp terms RUN --word WORD` searches the rest too. {note}"
    listing = Listing(
        "",
        [*_COLUMNS, _COMPOSITIONALITY] if is_measured else _COLUMNS,
        rows,
        note,
        filter="type",
        details=dict(enumerate(details)),
        places=dict(enumerate(meanings.places.tolist())) if meanings else {},
        more=len(terms) - len(rows),
    )
    findings = [_finding(type_, own) for type_, own in by_type(terms).items()]
    return Section("terms", "Terms", introduction, [listing], findings)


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
        "List the terms": f"addcomp terms {run}",
        "Read one in context": f"addcomp examples {run} {term}",
        "See what goes with it": f"addcomp collocates {run} {term}",
        "Merge terms in a text": f"addcomp segment {run} FILE",
    }
    if not embedding_names(store):
        return steps | {"Give any text a vector": f"addcomp embed {run}"}
    return steps | {
        "Find terms of like meaning": f"addcomp similar {run} {term}",
        "Ship the vectors": f"addcomp export {run} --to NAME.addcomp",
    }


def _finding(type_: str, terms: pa.Table) -> str:
    best = quoted(terms["surface"][:_NAMED].to_pylist())
    return f"{len(terms):,} {type_}s, such as {best}." if len(terms) > 1 else f"One {type_}: {best}."


def _uses(row: Row, examples: Sequence[Row]) -> Panel:
    text = f"{row['type'].capitalize()}. Uses: {row['count']:,}. Documents: {row['documents']:,}."
    return Panel("", text, examples=examples)


def _meaning(
    row: Row, meanings: Meanings | None, mistakes: Mistakes | None, surfaces: dict[str, str]
) -> Iterator[Panel]:
    def spelled(neighbours: dict[str, list[str]]) -> list[str]:
        return [surfaces.get(text, text) for text in neighbours[row["term"]]]

    wrong = {}
    if meanings:
        yield Panel("Nearest in meaning", words=spelled(meanings.neighbours))
        wrong["The sum of its words would pass for:"] = spelled(meanings.false_neighbours)
    if mistakes:
        parts = f"“{row['s']}” and “{row['t']}”"
        wrong[f"It stands near these more often than {parts} suggest:"] = mistakes.missed
        wrong[f"It stands near these less often than {parts} suggest:"] = mistakes.expected
    if any(wrong.values()):
        yield Panel("What adding up its parts gets wrong")
        yield from (Panel("", text, words) for text, words in wrong.items() if words)

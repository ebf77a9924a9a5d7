"""The page on what differs between two corpora."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa

from addcomp_spark.exploring.evidence import Examples, Leading
from addcomp_spark.report.content import Column, Document, Listing, Panel, Row, Section, quoted
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

_NAMED = 8
_EXPORT = "`addcomp compare RUN_A RUN_B --to FILE.csv` exports every word and term."


def comparison_document(stores: Sequence[RunStore], table: pa.Table, examples: Examples) -> Document:
    names = corpus_names(stores)
    shifted, *more = Leading.of(table)

    def section(name: str, title: str, introduction: str, rows: pa.Table, columns: list[Column]) -> Section:
        listed = rows.to_pylist()
        details = {
            place: _panels(row, examples[row["text"]], names)
            for place, row in enumerate(listed)
            if row["text"] in examples
        }
        listing = Listing("", columns, listed, _EXPORT, filter="type", details=details)
        first = f"{quoted(rows['text'][:_NAMED].to_pylist())}." if listed else "Nothing."
        return Section(name, title, introduction, [listing] if listed else [], [first])

    text, type_, *counts = keyness_columns(names)[:4]
    meaning = section(
        "shifted",
        "Used differently",
        "The words round these differ between the corpora by more than chance explains, so their meaning or "
        "their topic differs. The shift runs from 0, for the same company, to at most 1. "
        "Choose one to see the evidence.",
        shifted,
        [text, type_, ("shift", "shift", ".2f"), *counts],
    )
    introduction = (
        "These are at least twice as common in this corpus as in the other, for its size. Keyness says how "
        "sure that is: it is the log-likelihood ratio, and is negative for the first corpus."
    )
    frequency = [
        section(f"more-in-{side}", f"Used more in {name}", introduction, rows, keyness_columns(names))
        for side, name, rows in zip("ab", names, more, strict=True)
    ]
    sizes = [f"{store.stats(layout.TOKENS)['tokens']:,} tokens" for store in stores]
    subtitle = f"{sizes[0]} against {sizes[1]}. {' '.join(findings(table, names))}"
    return Document(f"{names[0]} and {names[1]}: what differs", subtitle, [meaning, *frequency])


def corpus_names(stores: Sequence[RunStore]) -> list[str]:
    """The runs' folders, or else the folders above them, if those tell them apart."""
    for roots in [store.root for store in stores], [store.root.parent for store in stores]:
        if roots[0].name != roots[1].name:
            return [root.name for root in roots]
    return ["A", "B"]


def keyness_columns(names: Sequence[str]) -> list[Column]:
    counts = [(f"in {name}", key, ",") for name, key in zip(names, ("count_a", "count_b"), strict=True)]
    return [("word or term", "text", ""), ("type", "type", ""), *counts, ("keyness", "keyness", ",.0f")]


def findings(table: pa.Table, names: Sequence[str]) -> list[str]:
    shifted, more_in_a, more_in_b = map(len, Leading.of(table))
    measured = len(table) - table["shift"].null_count
    meaning = "None is frequent enough in both corpora to tell whether it is used differently."
    if measured:
        meaning = f"Of the {measured:,} that are frequent enough in both, {_are(shifted)} used differently."
    return [
        f"Of {len(table):,} words and terms, {_are(more_in_a)} used clearly more in {names[0]}, and "
        f"{more_in_b:,} in {names[1]}.",
        meaning,
    ]


def _are(number: int) -> str:
    return "1 is" if number == 1 else f"{number:,} are"


def _panels(row: Row, examples: Sequence[Sequence[Row]], names: Sequence[str]) -> list[Panel]:
    panels = []
    for name, side, quotes in zip(names, "ab", examples, strict=True):
        contexts = row[f"contexts_{side}"] if row["shifted"] else []
        lead = "It stands more often near:" if contexts else ""
        panels.append(Panel(f"In {name}: {row[f'count_{side}']:,} times", lead, contexts, quotes))
    return panels

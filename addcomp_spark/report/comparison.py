"""The page on what differs between two corpora."""

from collections.abc import Sequence
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.exploring.evidence import ExamplesByText, Leading
from addcomp_spark.report.content import Column, Listing, Page, Panel, Row, Section, Table

_EXPORT = "`addcomp compare RUN_A RUN_B --to FILE.csv` exports every word and term."
_SCOPE = "A comparison lists the terms of both sides, and the words that are frequent on either."
_SHIFT: Column = ("shift", "shift", ".2f")
_SHIFTED = (
    "The contexts of these differ by more than chance explains, so their meaning or their topic differs. "
    "The shift runs from 0, for the same contexts, to at most 1."
)
_MORE_USED = (
    "These are at least twice as common here as on the other side, for its size. "
    "The further keyness is from 0, the surer that is."
)
_CONTEXTS_SHOWN = 4


def comparison_document(
    names: Sequence[str], tokens: Sequence[int], table: pa.Table, examples: ExamplesByText
) -> Page:
    shifted = table.filter(table["shifted"]).to_pylist()
    near = {row["text"]: (row["contexts_a"], row["contexts_b"]) for row in shifted}
    details = {
        text: side_panels(names, quotes, near.get(text, ((), ()))) for text, quotes in examples.items()
    }
    by_count = table.take(
        pc.array_sort_indices(pc.add(table["count_a"], table["count_b"]), order="descending")
    )
    everything = _section("all", "All", "The commonest come first.", by_count, names)
    subtitle = f"{tokens[0]:,} tokens against {tokens[1]:,} tokens. {' '.join(findings(table, names))}"
    sections = [*leading_sections(table, names), everything]
    return Page(f"{names[0]} and {names[1]}: what differs", subtitle, sections, _SCOPE, lambda: details)


def leading_sections(table: pa.Table, names: Sequence[str]) -> list[Section]:
    """Those that have any rows."""
    shifted, more_in_a, more_in_b = Leading.of(table)
    lists = [
        ("shifted", "Used differently", _SHIFTED, shifted),
        ("more-in-a", f"Used more in {names[0]}", _MORE_USED, more_in_a),
        ("more-in-b", f"Used more in {names[1]}", _MORE_USED, more_in_b),
    ]
    return [_section(name, title, text, rows, names) for name, title, text, rows in lists if len(rows)]


def shifted_table(table: pa.Table, names: Sequence[str]) -> Table:
    """What is used differently, with the words that stand near it more often on each side."""
    keys = "contexts_a", "contexts_b"
    near = [(f"near it in {name}", key, "") for name, key in zip(names, keys, strict=True)]
    rows = [row | {key: ", ".join(row[key][:_CONTEXTS_SHOWN]) for key in keys} for row in table.to_pylist()]
    return Table("Used differently", [("word or term", "text", ""), _SHIFT, *near], rows)


def _section(name: str, title: str, introduction: str, table: pa.Table, names: Sequence[str]) -> Section:
    columns = [*keyness_columns(names), _SHIFT]
    rows = table.select([key for _, key, _ in columns]).to_pylist()
    return Section(name, title, introduction, [Listing("", columns, rows, _EXPORT, name=name, filter="type")])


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


def side_panels(
    names: Sequence[str], examples: Sequence[Sequence[Row]], contexts: Sequence[Sequence[str]] = ((), ())
) -> list[Panel]:
    """One phrase's sentences on each side, under the words that stand near it more often there."""

    def panel(area: Literal["left", "right"], side: int) -> Panel:
        near, quotes = contexts[side], examples[side]
        text = "It stands more often near:" if near else "" if quotes else "It does not occur here."
        return Panel(area, f"In {names[side]}", text, phrases=near, examples=quotes)

    return [panel("left", 0), panel("right", 1)]

"""The leading differences between two corpora, and sentences that show them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.exploring.examples import short_examples

# For a word or a term: its examples in each corpus.
ExamplesByText = dict[str, list[list[dict[str, Any]]]]

# The rows of each list that get examples.
_ILLUSTRATED = 200
# Examples are chosen among so many sentences, and so many are kept.
_SAMPLED, _KEPT = 10, 3
# The keyness that chance exceeds once in 1,000 times.
_MIN_KEYNESS = 10.83
# In a large corpus `the` passes any test. To lead, a text must also be twice as common on one side.
_MIN_LOG_RATIO = 1


class Leading(NamedTuple):
    """Three lists, each strongest first."""

    shifted: pa.Table
    more_in_a: pa.Table
    more_in_b: pa.Table

    @staticmethod
    def of(table: pa.Table) -> Leading:
        return Leading(table.filter(table["shifted"]), *Leading.by_keyness(table))

    @staticmethod
    def by_keyness(table: pa.Table) -> tuple[pa.Table, pa.Table]:
        is_clear = pc.abs(pc.field("log_ratio")) >= _MIN_LOG_RATIO
        key = table.filter(is_clear & (pc.abs(pc.field("keyness")) >= _MIN_KEYNESS))
        return (
            key.filter(pc.field("keyness") < 0).sort_by("keyness"),
            key.filter(pc.field("keyness") > 0).sort_by([("keyness", "descending")]),
        )


def leading_examples(sides: Sequence[Subcorpus], table: pa.Table) -> ExamplesByText:
    """Sentences that hold a text's telling contexts come first."""
    rows = {row["text"]: row for rows in Leading.of(table) for row in rows[:_ILLUSTRATED].to_pylist()}
    examples: ExamplesByText = {text: [] for text in rows}
    for side, contexts in zip(sides, ("contexts_a", "contexts_b"), strict=True):
        split = normalizer(side.store)
        for text, found in zip(rows, short_examples(side, list(rows), _SAMPLED), strict=True):
            examples[text].append(_most_telling(found, set(rows[text][contexts] or ()), split))
    return examples


def with_examples(table: pa.Table, examples: ExamplesByText) -> pa.Table:
    """With the columns ``example_a`` and ``example_b``, which are null for rows that do not lead."""
    for side, name in enumerate(("example_a", "example_b")):
        best = {text: found[side][0]["sentence"] for text, found in examples.items() if found[side]}
        table = table.append_column(name, pa.array(map(best.get, table["text"].to_pylist()), pa.string()))
    return table


def _most_telling(
    examples: list[dict[str, Any]], contexts: set[str], split: Callable[[str], list[str]]
) -> list[dict[str, Any]]:
    return sorted(examples, key=lambda row: -len(contexts.intersection(split(row["sentence"]))))[:_KEPT]

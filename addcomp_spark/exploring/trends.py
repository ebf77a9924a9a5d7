"""How often words and phrases occur in each group of documents, such as each decade's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.documents.frequencies import counts_by_document
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.absence import explain_absence
from addcomp_spark.exploring.evidence import Leading
from addcomp_spark.exploring.keyness import keyness_table
from addcomp_spark.exploring.patterns import Pattern

MAX_GROUPS = 10_000
_Z = 1.96  # for intervals of 95%


class Groups(NamedTuple):
    corpus: Subcorpus  # The documents that have a group and some text.
    values: pa.Array  # sorted
    ids: np.ndarray  # for each document of the run, an index into ``values``, or -1

    @staticmethod
    def of(corpus: Subcorpus, by: str) -> Groups:
        documents = corpus.documents
        names = [name.casefold() for name in documents.schema.names]
        if by == "decade" and by not in names and "year" in names:
            by = "CAST(year AS INTEGER) // 10 * 10"
        values = documents.evaluate(by)
        if pa.types.is_nested(values.type):
            raise InputError(f"--by {by!r} gives lists or structs. It must give a number, a date or a text.")
        is_missing = values.is_null(nan_is_null=True).to_numpy()
        chosen = corpus.chosen & ~is_missing & (documents.tokens > 0)
        if not chosen.any():
            raise InputError(f"None of the documents has both some text and a value for {by!r}.")
        if missing := np.count_nonzero(corpus.chosen & is_missing):
            progress.log.info("Documents that have no value for %r are left out: %s", by, f"{missing:,}")
        distinct = values.filter(chosen).unique().sort()
        if len(distinct) > MAX_GROUPS:
            raise InputError(f"--by {by!r} gives {len(distinct):,} groups, and the limit is {MAX_GROUPS:,}.")
        ids = np.where(chosen, pc.index_in(values, distinct).fill_null(-1), -1)
        return Groups(Subcorpus(documents, chosen), distinct, ids)

    def sums(self, by_document: np.ndarray) -> np.ndarray:
        chosen = self.corpus.chosen
        return np.bincount(self.ids[chosen], by_document[chosen], len(self.values))


def trend_of(groups: Groups, patterns: Sequence[Pattern]) -> pa.Table:
    """The rows of ``find_trend``."""
    return pa.concat_tables(
        _rows(groups, pattern.text, _counts(groups.corpus, pattern)) for pattern in patterns
    )


def largest_changes(groups: Groups, top: int | None) -> pa.Table:
    """The trends of what rose most and what fell most, from the first third of the groups to the last."""
    if len(groups.values) < 2:
        raise InputError("All the documents are in one group, so nothing can rise or fall. Check --by.")
    third = max(1, round(len(groups.values) / 3))
    ends = (groups.ids >= 0) & (groups.ids < third), groups.ids >= len(groups.values) - third
    fell, rose = Leading.by_keyness(keyness_table([Subcorpus(groups.corpus.documents, end) for end in ends]))
    tables = []
    for row in rose[:top].to_pylist() + fell[:top].to_pylist():
        rows = _rows(groups, row["text"], _counts(groups.corpus, Pattern(row["text"], row["variants"])))
        tables.append(rows.append_column("keyness", pa.repeat(row["keyness"], len(rows))))
    if not tables:
        rows = _rows(groups, "", np.zeros(len(groups.ids)))[:0]
        return rows.append_column("keyness", pa.array([], pa.float64()))
    return pa.concat_tables(tables)


def _counts(corpus: Subcorpus, pattern: Pattern) -> np.ndarray:
    counts = counts_by_document(corpus, pattern)
    if not counts.any():
        progress.log.warning("%s", explain_absence(corpus, pattern))
    return counts


def _rows(groups: Groups, text: str, counts: np.ndarray) -> pa.Table:
    """The interval is the score interval of a Poisson count, widened by how much the documents differ."""
    sizes = groups.corpus.documents.tokens
    count, tokens, members = groups.sums(counts), groups.sums(sizes), groups.sums(np.ones(len(sizes)))
    residuals = counts - (count / tokens)[groups.ids] * sizes
    variance = groups.sums(residuals**2) * members / np.maximum(members - 1, 1)
    spread = _Z**2 * np.maximum(variance / np.maximum(count, 1), 1)
    centre, margin = count + spread / 2, np.sqrt(spread * count + spread**2 / 4)
    scale = 1e6 / tokens
    columns = {
        "count": count,
        "tokens": tokens,
        "documents": groups.sums(counts > 0),
        "group_documents": members,
    }
    return pa.table(
        {
            "text": pa.repeat(text, len(count)),
            "group": groups.values,
            **{name: column.astype(np.int64) for name, column in columns.items()},
            "per_million": count * scale,
            "low": np.maximum(centre - margin, 0) * scale,
            "high": (centre + margin) * scale,
        }
    )

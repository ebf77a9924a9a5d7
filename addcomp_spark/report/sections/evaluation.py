"""Scores on data sets."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from addcomp_spark.evaluation.results import ACCURACY, ALL, AUC, NDCG, SPEARMAN, stored_comparisons
from addcomp_spark.report.content import Row, Section, Table, cell
from addcomp_spark.storage.store import RunStore

_ACCURACIES = {"3cosadd": "3CosAdd %", "3cosmul": "3CosMul %", ACCURACY: "right %"}
_HEADINGS = {
    SPEARMAN: "ρ",
    AUC: "AUC",
    NDCG: "nDCG@10",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    **_ACCURACIES,
}


def section(store: RunStore) -> Section | None:
    if not (comparisons := stored_comparisons(store)):
        return None
    tables = [table for rows in comparisons for table in score_tables(rows)]
    everything = [row for rows in comparisons for row in rows]
    latest = {rows[0]["dataset"]: rows for rows in comparisons}
    findings = [finding for rows in latest.values() if (finding := _finding(rows))]
    introduction = (
        f"Systems in one table are scored on the items that all of them cover. {legend(everything)}"
    )
    return Section("evaluation", "Evaluation", introduction, tables, findings)


def score_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each data set, a line for each section and system, and a column for each measure."""
    for (dataset, task), group in groupby(rows, itemgetter("dataset", "task")):
        scores = list(group)
        measures = dict.fromkeys(row["measure"] for row in scores)
        sections = list(dict.fromkeys(row["section"] for row in scores))
        lines: dict[tuple[str, str], dict[str, Any]] = {}
        for row in sorted(scores, key=lambda row: sections.index(row["section"])):
            line = lines.setdefault((row["section"], row["system"]), {**row, "coverage": _coverage(row)})
            line[row["measure"]] = _score(row)
            line[f"{row['measure']}_all"] = _figure(row, "score_all")
        columns = [
            *([("section", "section", "")] if sections != [ALL] else []),
            ("system", "system", ""),
            *((_HEADINGS[name], name, "s") for name in measures),
            ("covered", "coverage", "s"),
        ]
        if _differ_over_all(scores):
            columns += [(f"{_HEADINGS[name]} of all", f"{name}_all", "s") for name in measures]
        yield Table(f"{dataset}: {task}", columns, list(lines.values()))


def legend(rows: Sequence[Row]) -> str:
    deviation = " ± is the standard deviation over the seeds." * any(row["sd"] is not None for row in rows)
    every = " A score “of all” counts the items that are not covered too." * _differ_over_all(rows)
    intervals = "Brackets hold 95% bootstrap intervals." * any(row["low"] is not None for row in rows)
    return f"{intervals}{deviation}{every}"


def _differ_over_all(rows: Sequence[Row]) -> bool:
    return any(row.get("score_all") is not None and row["covered"] < row["total"] for row in rows)


def _figure(row: Row, key: str) -> str:
    scale, spec = (100, ".1f") if row["measure"] in _ACCURACIES else (1, ".3f")
    value = row.get(key)
    return cell(value and scale * value, spec)


def _score(row: Row) -> str | None:
    if row["score"] is None:
        return None
    score, low, high, sd = (_figure(row, key) for key in ("score", "low", "high", "sd"))
    return score + f" ± {sd}" * (row["sd"] is not None) + f" [{low}, {high}]" * (row["low"] is not None)


def _coverage(row: Row) -> str:
    alone = f"({row['covered_alone']:,} alone) " * (row["covered_alone"] != row["covered"])
    return f"{alone}{row['covered']:,} of {row['total']:,}"


def _finding(rows: Sequence[Row]) -> str | None:
    """The first system's score on the whole set, or else on its first section."""
    scored = [row for row in rows if row["score"] is not None]
    if not scored:
        return None
    row = min(scored, key=lambda row: row["section"] != ALL)
    named = f"{_HEADINGS[row['measure']]} = {row['score']:.2f}"
    score = f"{row['score']:.1%}" if row["measure"] in _ACCURACIES else named
    part = f" ({row['section']})" * (row["section"] != ALL)
    return f"On {row['dataset']}{part}, {row['system']} scores {score}."

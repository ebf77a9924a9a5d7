"""The results as tables."""

from collections.abc import Iterator
from typing import Any

from addcomp_spark.machine import GIB
from addcomp_spark.report.content import Table
from benchmarks.cases import QUERIES

Results = dict[str, dict[str, Any]]

# A title, and the cases whose wall times are added above and below the line.
_RATIOS = (
    ("count --kinds word, in G", ["count-word"], ["glove"]),
    ("count, all kinds, in G", ["count-all"], ["glove"]),
    ("bias, in G", ["bias"], ["glove"]),
    ("the ranking of bigrams, in G", ["ranking"], ["glove"]),
    ("run, in G", ["run"], ["glove"]),
    ("explode + groupBy over count --kinds word", ["explode"], ["count-word"]),
    ("gensim over count and embed", ["gensim"], ["count-for-embed", "embed"]),
    ("GloVe's vectors over count and embed", ["glove_vectors"], ["count-for-embed", "embed"]),
    ("gensim over embed, on 2.1M tokens", ["gensim-2.1M"], ["embed-2.1M"]),
    ("gensim over count and embed, on 2.1M tokens", ["gensim-2.1M"], ["count-2.1M", "embed-2.1M"]),
    ("MLlib over count and embed, on 20M tokens", ["mllib-20M"], ["count-20M", "embed-20M"]),
    ("gensim's Phrases over count and terms", ["phrases"], ["count-for-terms", "terms"]),
    ("300M tokens over 100M", ["run-300M"], ["run-100M"]),
    ("1B tokens over 100M", ["run-1B"], ["run-100M"]),
    ("one worker over two", ["workers-1"], ["workers-2"]),
)


def tables(results: Results) -> Iterator[Table]:
    rows = [_row(name, figures) for name, figures in results.items() if "wall" in figures]
    rows = [row for row in rows if not row["case"].startswith("query-")]
    case = ("case", "case", "")
    times = [
        ("wall s", "wall", ",.1f"),
        ("median of", "runs", "d"),
        ("CPU s", "cpu", ",.0f"),
        ("peak GiB", "gib", ".1f"),
    ]
    sizes = [(key, key, ",") for key in ("tokens", "words", "bigrams", "cells")]
    yield Table("Times", [case, *times, *sizes, ("bytes a cell", "per_cell", ".2f")], rows)
    yield Table(
        "Ratios of wall time", [case, ("ratio", "ratio", "s")], list(_ratios(results)), "G is GloVe's."
    )
    yield Table(
        "CPU time of queries",
        [case, ("CPU s", "cpu", ".2f"), ("against the first", "ratio", ".2f")],
        _query_rows(results),
    )
    spread = [("task s", "task_seconds", ",.0f"), ("bytes shuffled a token", "per_token", ".1f")]
    spread += [
        ("slowest over median task", "straggler", ".2f"),
        ("in the worst stage", "worst_straggler", ".2f"),
    ]
    yield Table("On a standalone cluster", [case, *spread], [row for row in rows if "shuffled" in row])


def _row(name: str, figures: dict[str, Any]) -> dict[str, Any]:
    def quotient(above: str, below: float | None) -> float | None:
        return figures[above] / below if figures.get(above) and below else None

    return figures | {
        "case": name + " (stopped)" * (not figures["finished"]),
        "runs": len(figures.get("walls", [figures["wall"]])),
        "gib": quotient("peak_bytes", GIB),
        "per_cell": quotient("bytes", figures.get("cells")),
        "per_token": quotient("shuffled", figures.get("tokens")),
    }


def _query_rows(results: Results) -> list[dict[str, Any]]:
    timed = {name: results[f"query-{name}"]["cpu"] for name in QUERIES if f"query-{name}" in results}
    return [
        {"case": " ".join(map(str, QUERIES[name])), "cpu": cpu, "ratio": cpu / timed["terms"]}
        for name, cpu in timed.items()
    ]


def _ratios(results: Results) -> Iterator[dict[str, str]]:
    for title, *sides in _RATIOS:
        if all(name in results for side in sides for name in side):
            above, below = (sum(results[name]["wall"] for name in side) for side in sides)
            stopped = [not all(results[name]["finished"] for name in side) for side in sides]
            yield {"case": title, "ratio": "> " * stopped[0] + "< " * stopped[1] + f"{above / below:.2f}"}

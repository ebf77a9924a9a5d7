"""Allen and Hospedales' error terms, for the paraphrases and analogies that were asked about."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from addcomp_spark.evaluation.results import ALL
from addcomp_spark.papers.explain.questions import EXPLAINED
from addcomp_spark.report.content import (
    BLUE,
    GREEN,
    GREY,
    RED,
    Axes,
    Chart,
    Figure,
    Row,
    Section,
    Table,
    cell,
)
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

TERMS = {"error": "error", "rho": "ρ", "sigma": "σ", "tau": "τ"}
SIZES = [(heading, key, ".3f") for key, heading in TERMS.items()]
COSINE = ("cos(ρ, σ − τ)", "rho_sigma_cosine", ".2f")
CHANCE = ("chance ρ", "chance_rho", ".3f")
MAX_ROWS, MAX_BARS, MAX_LABEL_LENGTH = 100, 16, 28


def section(store: RunStore) -> Section | None:
    paraphrases = _items(store, store.stages(f"{layout.EXPLANATIONS}/paraphrases"))
    analogies = store.stages(f"{layout.EXPLANATIONS}/analogies")
    typed = [stage for stage in analogies if store.stats(stage)["is_typed"]]
    parts: list[Figure | Table] = []
    findings = []
    if paraphrases:
        labels = [f"{row['words']} → {row['word']}" for row in paraphrases]
        parts += [
            *_bars("paraphrases", "Paraphrases", labels, paraphrases),
            _cut(paraphrases_table(paraphrases)),
        ]
    if rows := _items(store, typed):
        rows = [row | {"analogy": "{a} : {a_star} :: {b} : {b_star}".format(**row)} for row in rows]
        columns = [("analogy", "analogy", ""), ("status", "status", ""), ("answer", "answer", ""), *SIZES]
        parts += _bars("analogies", "Analogies", [row["analogy"] for row in rows], rows)
        parts.append(_cut(Table("Sizes of the terms", [*columns, COSINE], rows)))
    for number, stage in enumerate((stage for stage in analogies if stage not in typed), 1):
        name = store.stats(stage)["name"]
        sections, success = (store.table(f"{stage}/{key}").to_pylist() for key in ("sections", "success"))
        parts += _bars(f"analogy-file-{number}", name, [row["section"] for row in sections], sections)
        parts += [sections_table(name, sections), success_table(success)]
        findings += [
            _finding(name, row) for row in sections[-1:] if row["section"] == ALL and row["explained"]
        ]
    introduction = (
        "Allen and Hospedales split the error of adding PMI vectors into a paraphrase error ρ, by which two "
        "sets of words differ in their contexts, and the errors σ and τ, by which the words of a set depend "
        "on each other. Sizes are root mean squares over the contexts: the smaller, the better adding works. "
        "Chance ρ is what a perfect paraphrase would show if it were as rare."
    )
    return Section("explanations", "Analogies", introduction, parts, findings) if parts else None


def paraphrases_table(rows: Sequence[Row], title: str = "Sizes of the terms") -> Table:
    columns = [("set", "words", ""), ("word", "word", ""), ("status", "status", ""), ("picks", "picks", ",")]
    return Table(title, [*columns, *SIZES, CHANCE, ("KL", "kl", ".3f"), ("rank", "rank", ",")], rows)


def sections_table(name: str, rows: Sequence[Row]) -> Table:
    sizes = [("section", "section", ""), ("total", "total", ","), (EXPLAINED, "explained", ",")]
    control = [("control ρ", "control_rho", ".3f"), ("ρ < control", "beats_control", ".0%")]
    columns = [*sizes, ("right", "accuracy", ".1%"), *SIZES, COSINE, CHANCE, *control]
    return Table(f"{name}: mean sizes of the terms", columns, rows)


def success_table(rows: Sequence[Row]) -> Table:
    means = [("term", "term", ""), ("when right", "mean_right", ".3f"), ("when wrong", "mean_wrong", ".3f")]
    aucs = [("AUC", "auc", ".2f"), ("within sections", "auc_within_sections", ".2f")]
    note = "AUC is the chance that a wrong analogy has the larger term: 0.5 if the term tells nothing."
    return Table("Against success", [*means, *aucs], rows, note)


def _items(store: RunStore, stages: Sequence[str]) -> list[dict]:
    return [row for stage in stages for row in store.table(f"{stage}/items").to_pylist()]


def _cut(table: Table) -> Table:
    note = f"The first {MAX_ROWS} of {len(table.rows):,}. All are in the run, under {layout.EXPLANATIONS}."
    return replace(table, rows=table.rows[:MAX_ROWS], note=note * (len(table.rows) > MAX_ROWS))


def _bars(name: str, title: str, labels: Sequence[str], rows: Sequence[Row]) -> list[Figure]:
    shown = [(label, row) for label, row in zip(labels, rows, strict=True) if row["error"] is not None]
    chart = Chart("sizes of the terms", "size", "", partial(_draw_bars, shown[:MAX_BARS]))
    caption = "The error is the size of ρ + σ − τ, so it is smaller than its terms where they cancel."
    return [Figure(name, title, caption, [chart])] if shown else []


def _draw_bars(shown: Sequence[tuple[str, Row]], axes: Axes) -> None:
    indices = np.arange(len(shown))
    for shift, ((key, label), color) in enumerate(zip(TERMS.items(), (GREY, BLUE, RED, GREEN), strict=True)):
        sizes = [abs(row[key]) for _, row in shown]
        axes.barh(indices + (shift - 1.5) / 5, sizes, 1 / 5, color=color, label=label)
    axes.set_yticks(indices, [label[:MAX_LABEL_LENGTH] for label, _ in shown], fontsize=7)
    axes.invert_yaxis()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, columnspacing=1, handlelength=1)


def _finding(name: str, row: Row) -> str:
    return (
        f"Of the {row['total']:,} analogies in {name}, {row['explained']:,} are frequent enough to explain. "
        f"Their paraphrase error averages {row['rho']:.2f}, against {cell(row['control_rho'], '.2f')} for "
        "unrelated sets."
    )

"""The checks of the theory (Figures 5 to 9, Table 4)."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.papers.diagnostics.chi_square import BIN_NAMES, PASS_MARK
from addcomp_spark.report.content import (
    BLUE,
    GREY,
    RED,
    Axes,
    Chart,
    Figure,
    Points,
    Row,
    Section,
    Table,
    filled,
)
from addcomp_spark.report.panels import can_be_listed
from addcomp_spark.report.sections import claims
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore, Stats

Parts = Sequence[Figure | Table]
# From the name of a check's table to the table, which is empty if the check had none to store.
Read = Callable[[str], pa.Table]
# The paper's Table 4 shows the contexts of these ranks.
TABLE_4_RANKS = (1, 2, 101, 121, 142, *range(3075, 3081))
EXAMPLES = "ratios-of-words"
_RATIO = "probability ratio"


def section(store: RunStore) -> Section | None:
    parts = [part for check in _PARTS for part in check_parts(store, check)]
    if not parts:
        return None
    rows = verdict_rows(store)
    return Section(
        "theory",
        "Theory",
        "The bound rests on assumptions about language. Each is tested here on this corpus.",
        filled(claims.verdicts_table(rows), *parts),
        claims.findings(rows),
    )


def verdict_rows(store: RunStore) -> list[Row]:
    stage = f"{layout.DIAGNOSTICS}/verdicts"
    return store.table(stage).to_pylist() if store.has(stage) else []


def check_parts(store: RunStore, check: str) -> Parts:
    """The figures and tables of one check, or none if the run lacks it."""
    stage = f"{layout.DIAGNOSTICS}/{check}"
    if not store.has(stage):
        return []

    def read(name: str) -> pa.Table:
        return store.table(f"{stage}/{name}") if store.files(f"{stage}/{name}") else pa.table({})

    return filled(*_PARTS[check](read, store.stats(stage)))


def _zipf(read: Read, figures: Stats) -> Parts:
    table = read("ranks")
    ranks = _values(table, "rank")

    def draw(axes: Axes) -> None:
        axes.plot(ranks, _values(table, "fitted"), color=RED, label="fitted")
        axes.plot(ranks, _values(table, "assumed"), color=GREY, linestyle="--", label="assumed: 1 / (i ln n)")

    points = Points(ranks, _values(table, "share"), table["word"])
    chart = Chart("words", "rank", "share of tokens", draw, points, log="xy")
    return [Figure("zipf", "Zipf's law (assumption A)", "Words at evenly spread ranks.", [chart])]


def _independence(read: Read, figures: Stats) -> Parts:
    def draw(table: pa.Table, axes: Axes) -> None:
        edges = np.append(_values(table, "low"), _values(table, "high")[-1])
        axes.stairs(_values(table, "share"), edges, color=BLUE, fill=True)
        axes.axvline(0, color=GREY, linewidth=0.6)

    charts = [
        Chart(claims.PANELS[name], "Spearman's ρ", "share of pairs", partial(draw, table))
        for name, table in _groups(read("histogram"), "panel")
    ]
    caption = "Independent variables would pile up at 0."
    figure = Figure("independence", "Independence (Figure 5)", caption, charts)
    return [figure, claims.independence_table(figures)]


def _tails(read: Read, figures: Stats) -> Parts:
    def draw_mean(table: pa.Table, axes: Axes) -> None:
        ranks, mean, sd = (_values(table, name) for name in ("rank", "mean", "sd"))
        axes.errorbar(ranks, mean, sd, color=BLUE, elinewidth=0.5, marker=".", markersize=3)
        axes.plot(ranks, mean[0] / ranks, color=GREY, linestyle="--", label="slope −1")
        axes.set_ylim(mean.min() / 2, 2 * (mean + sd).max())

    def draw_example(table: pa.Table, axes: Axes) -> None:
        ranks, ratios = _values(table, "rank"), _values(table, "ratio")
        in_tail = table["in_tail"].to_numpy()
        axes.plot(ranks[in_tail], ratios[in_tail], ".", color=BLUE, label="the fitted tail")
        axes.plot(ranks[~in_tail], ratios[~in_tail], ".", color=RED, label="below it")

    means = [
        Chart(f"{kind} targets", "rank", _RATIO, partial(draw_mean, table), log="xy")
        for kind, table in _groups(read("ranked"), "kind")
    ]
    examples = [
        Chart(word, "rank", _RATIO, partial(draw_example, table), log="xy")
        for word, table in _groups(read("examples"), "word")
        if can_be_listed(word)
    ]
    caption = (
        "A ratio says how much likelier a context is beside a target than anywhere. These are the mean and "
        "the deviation of each target's largest ratio, its second largest, and so on."
    )
    return [
        Figure("ratios", "The generalised Zipf law (Figure 6)", caption, means),
        claims.tails_table(figures),
        Figure(EXAMPLES, "The ratios of single words (Figure 7)", "At evenly spread ranks.", examples),
    ]


def _chi_square(read: Read, figures: Stats) -> Parts:
    table = read("contexts")
    return [chi_square_table(table.filter(pc.field("rank").isin(TABLE_4_RANKS)).to_pylist())]


def chi_square_table(rows: Sequence[Row], title: str = "χ² tests of single contexts (Table 4)") -> Table:
    bins = [(name.replace("below_", "< ").replace("from_", "≥ "), name, ",") for name in BIN_NAMES]
    columns = [("rank", "rank", ","), ("context", "word", ""), *bins, ("p", "p", "s")]
    shown = [
        {**row, "p": f"{row['p_value']:.4f}" if row["p_value"] >= PASS_MARK else f"< {PASS_MARK}"}
        for row in rows
        if can_be_listed(row["word"])
    ]
    note = f"How many words have a ratio in each range. A context passes if p is at least {PASS_MARK}."
    return Table(title, columns, shown, note)


def _norms(read: Read, figures: Stats) -> Parts:
    table = read("by_lambda")

    def draw(axes: Axes) -> None:
        axes.plot(_values(table, "power"), _values(table, "sd"), color=BLUE, marker="o", markersize=3)
        axes.set_ylim(bottom=0)

    chart = Chart("unordered bigrams", "λ (0 is ln, 0.5 is sqrt, 1 is id)", "deviation of norms", draw)
    caption = "The bound needs norms near 1, which the paper predicts while λ is under 0.5."
    return [Figure("norms", "Norms against λ (Figure 8)", caption, [chart])]


def _sizes(read: Read, figures: Stats) -> Parts:
    def draw(axes: Axes) -> None:
        for power, table in _groups(read("by_size").filter(pc.field("power").isin([0, 0.5, 1])), "power"):
            line = _values(table, "tokens") / 1e6, _values(table, "sd")
            axes.plot(*line, marker="o", markersize=3, label=f"λ = {power:g}")
        axes.set_ylim(bottom=0)

    chart = Chart("unordered bigrams", "millions of tokens", "deviation of norms", draw, log="x")
    caption = "Samples of the sentences, each counted at its own default threshold."
    figure = Figure("norms-by-size", "Norms against corpus size (Figure 9)", caption, [chart])
    return [figure, claims.sizes_table(figures)]


def _values(table: pa.Table, name: str) -> np.ndarray:
    return table[name].cast(pa.float64()).to_numpy()


def _groups(table: pa.Table, key: str) -> list[tuple]:
    names = pc.unique(table[key]).to_pylist() if len(table) else []
    return [(name, table.filter(pc.field(key) == name)) for name in names]


_PARTS: dict[str, Callable[[Read, Stats], Parts]] = {
    "zipf": _zipf,
    "independence": _independence,
    "tails": _tails,
    "chi-square": _chi_square,
    "norms": _norms,
    "sizes": _sizes,
}

"""Bias against the bound (Figure 10), and word order (Figures 11 and 12)."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.phrases.stored import read_figures, stored_shares
from addcomp_spark.report.content import (
    GREEN,
    RED,
    Axes,
    Chart,
    Figure,
    Points,
    Row,
    Section,
    Table,
    cell,
    filled,
)
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

CONTROL = "The control pairs each phrase with the words of another."
LINES = "A phrase under the solid line is within its bound. The dashed line is the mean."
_NAMES = [("scheme", "scheme", ""), ("F", "transform", "")]
COUNT, WITHIN = ("phrases", "phrases", ","), ("within bound", "within", ".1%")
CONTROL_WITHIN = ("control", "control_within", ".1%")


def section(store: RunStore) -> Section | None:
    if not (summaries := bias_summaries(store)):
        return None
    tables = summary_table(summaries), bands_table(summaries), terms_table(store)
    return Section(
        "bias",
        "Bias",
        "A phrase's natural vector comes from the words near the phrase. Its composed vector is the average "
        "of its two words' vectors. The bias is the distance between the two, on a scale where vectors have "
        "a length of about 1. The paper bounds it by how seldom the words occur together: the more often "
        "they do, the lower the bound. F is the function that is applied to the counts, such as a logarithm.",
        filled(ordinary_figure(store, summaries), *tables),
        _findings(summaries[0]),
    )


def order_section(store: RunStore) -> Section | None:
    summaries = [summary for summary in bias_summaries(store) if summary["scheme"] == "nearfar"]
    if not summaries:
        return None
    order, findings = summaries[0]["word_order"], []
    if order["phrases"]:
        findings = [
            f"{order['phrases']:,} phrases occur in both orders. The vector composed for “s t” misses the "
            f"bound for {1 - order['within']:.1%} of them, and for {1 - order['reversed_within']:.1%} when "
            f"it is held against “t s” ({setting(summaries[0])})."
        ]
    return Section(
        "order",
        "Word order",
        "Near-far contexts label each context word as near or far, and give a word one vector for coming "
        "first and another for coming second. Their average then differs between “s t” and “t s”. "
        "If it captures order, more points lie above the line in the second chart of a pair "
        "than in the first.",
        filled(*(nearfar_figure(store, summary) for summary in summaries), order_table(summaries)),
        findings,
    )


def bias_summaries(store: RunStore) -> list[Row]:
    """Ordinary contexts come first, and within a scheme the oldest."""
    found = [store.stats(name) for name in store.stages(layout.BIAS)]
    return sorted(found, key=lambda summary: summary["scheme"] != "ordinary")


def setting(summary: Row) -> str:
    return summary["transform"] + ", by occurrences" * (summary["normalize"] == "occurrences")


def summary_table(summaries: Sequence[Row]) -> Table:
    figures = [("norm sd", "norm_sd", ".3f"), ("mean bias", "mean_bias", ".3f")]
    columns = [*_NAMES, COUNT, *figures, WITHIN, CONTROL_WITHIN]
    return Table("Bias against the bound", columns, list(map(_named, summaries)), CONTROL)


def bands_table(summaries: Sequence[Row]) -> Table:
    rows: list[Row] = []
    for scheme, group in groupby(summaries, itemgetter("scheme")):
        for index, summary in enumerate(group):
            bands = {band["band"]: band for band in summary["bands"] if band["phrases"]}
            if index == 0:
                sizes = {name: f"{band['phrases']:,}" for name, band in bands.items()}
                rows.append({"scheme": scheme, "transform": "phrases", **sizes})
            shares = {
                name: f"{band['within']:.0%} ({cell(band['control_within'], '.0%')})"
                for name, band in bands.items()
            }
            rows.append({"scheme": "", "transform": setting(summary), **shares})
    columns = [(band["band"], band["band"], "s") for summary in summaries[:1] for band in summary["bands"]]
    note = "The control is in brackets. Unrelated vectors have a bias of about 1.22."
    return Table("Within the bound, by band of the bound", [*_NAMES, *columns], rows, note)


def terms_table(store: RunStore) -> Table:
    sizes = [("words", "words", "d"), ("terms", "terms", ","), ("mean bias", "mean_bias", ".3f")]
    columns = [("F", "transform", ""), *sizes, WITHIN, CONTROL_WITHIN]
    note = "A longer term is split into two parts. The control gives each term the parts of another."
    return Table(
        "Terms that reach the run's --min-count, against the bound", columns, stored_shares(store), note
    )


def order_table(summaries: Sequence[Row]) -> Table:
    rows = [_named(each) | each["word_order"] for each in summaries if each["word_order"]["phrases"]]
    columns = [*_NAMES, COUNT, WITHIN, ("reversed", "reversed_within", ".1%")]
    return Table("Word order: phrases whose reverse is a target too", columns, rows)


def ordinary_figure(store: RunStore, summaries: Sequence[Row]) -> Figure:
    charts = [
        bias_chart(f"F = {setting(summary)}", in_usual_order(store, _frequent(store, summary)))
        for summary in summaries
        if summary["scheme"] == "ordinary"
    ]
    caption = f"Each point is a pair of neighbouring words, in either order. {LINES}"
    return Figure("bias", "Bias of unordered bigrams (Figure 10)", caption, charts)


def nearfar_figure(store: RunStore, summary: Row) -> Figure:
    table = _frequent(store, summary)
    charts = [bias_chart("against “s t”", table)]
    if len(reversible := table.filter(pc.is_valid(table["reversed_bias"]))):
        charts.append(bias_chart("against “t s”", reversible, "reversed_bias"))
    name = f"order-{summary['transform']}" + "-occurrences" * (summary["normalize"] == "occurrences")
    caption = f"The vector composed for “s t”, against the natural vector of each order. {LINES}"
    return Figure(name, f"Near-far contexts, F = {setting(summary)} (Figures 11–12)", caption, charts)


def bias_chart(title: str, table: pa.Table, column: str = "bias") -> Chart:
    bounds, biases = table["bound"].to_numpy(), table[column].to_numpy()

    def draw(axes: Axes) -> None:
        axes.axline((0, 0), slope=1, color=RED)
        axes.axhline(biases.mean(), color=GREEN, linestyle="--")
        axes.set(xlim=(0, 1.27), ylim=(0, max(1.6, 1.03 * biases.max())))

    return Chart(title, "bound", column.replace("_", " "), draw, Points(bounds, biases, phrase_names(table)))


def in_usual_order(store: RunStore, pairs: pa.Table) -> pa.Table:
    """Unordered pairs, with s and t swapped wherever "t s" is the more frequent."""
    swapped = pairs.rename_columns({"s": "t", "t": "s"})
    is_swapped = pc.greater(_written_counts(store, swapped), _written_counts(store, pairs))
    columns = {name: pc.if_else(is_swapped, swapped[name], pairs[name]) for name in pairs.column_names}
    return pa.table(columns)


def _written_counts(store: RunStore, pairs: pa.Table) -> pa.ChunkedArray:
    """Of "s t", from the verdicts or else from the ordered targets. It is 0 for a pair that neither has."""
    names = phrase_names(pairs)
    counts = read_figures(store, names)["count"]
    if store.has(layout.targets("ordered")):
        ordered = store.table(layout.targets("ordered"))
        counts = pc.coalesce(
            counts, ordered["count"].take(pc.index_in(names, phrase_names(ordered).combine_chunks()))
        )
    return counts.fill_null(0)


def phrase_names(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(table["s"], table["t"], " ")


def _frequent(store: RunStore, summary: Row) -> pa.Table:
    table = store.table(layout.bias(summary["scheme"], summary["normalize"], summary["transform"]))
    return table.filter(pc.invert(table["listed"]))


def _named(summary: Row) -> dict:
    return {**summary, "transform": setting(summary)}


def headline(summary: Row) -> str:
    return (
        f"For {summary['within']:.1%} of {summary['phrases']:,} frequent word pairs, the error of adding "
        f"their vectors is within its bound (by chance, {cell(summary['control_within'], '.1%')})."
    )


def _findings(summary: Row) -> list[str]:
    findings = [headline(summary), f"That is with F = {setting(summary)}."]
    tight = next(band for band in summary["bands"] if band["phrases"])
    if tight["phrases"] < summary["phrases"]:
        findings.append(
            f"Where the bound is tightest, for the {tight['phrases']:,} with a bound of {tight['band']}, "
            f"it holds for {tight['within']:.0%}."
        )
    return findings

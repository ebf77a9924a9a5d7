"""The figure of `addcomp trend`."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.report.content import BLUE, Axes, Chart, Figure


def trend_figure(table: pa.Table, by: str) -> Figure:
    """A chart for each text, since their frequencies may differ a thousandfold."""
    charts = [
        Chart(text, by, "per million words", partial(_draw, table.filter(pc.field("text") == text)))
        for text in table["text"].unique().to_pylist()
    ]
    return Figure("trend", f"Frequency by {by}", "With intervals of 95%.", charts)


def _draw(rows: pa.Table, axes: Axes) -> None:
    groups, rates, low, high = (rows[name].to_numpy() for name in ("group", "per_million", "low", "high"))
    if groups.dtype.kind in "iufM":  # Numbers and dates have an order.
        axes.fill_between(groups, low, high, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(groups, rates, "o-", color=BLUE, markersize=2.5)
    else:
        axes.errorbar(list(map(str, groups)), rates, [rates - low, high - rates], fmt="o", color=BLUE)
        axes.tick_params("x", labelrotation=90)
    axes.set_ylim(bottom=0)

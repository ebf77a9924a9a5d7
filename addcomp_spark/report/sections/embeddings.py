"""Bias in the reduced space (Figure 13), singular values (Figure 15) and the SGNS loss (Figure 4)."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from addcomp_spark.embeddings.sgns_loss import sgns_asymptotes, sgns_loss
from addcomp_spark.embeddings.stored import BIAS, SINGULAR_VALUES, embedding_names, stage_name
from addcomp_spark.report.content import BLUE, RED, Axes, Chart, Figure, Row, Section, Table, filled
from addcomp_spark.report.sections import bias
from addcomp_spark.storage.store import RunStore

# The curves keep their shape for any probabilities. These make the two slopes easy to see.
_EXAMPLE = {"p": 1.0, "noise": 1.0, "k": 2}


def section(store: RunStore) -> Section | None:
    if not (names := embedding_names(store)):
        return None
    summaries = embedding_summaries(store, names)
    spectra = {
        each["name"]: store.table(f"{stage_name(each['name'])}/{SINGULAR_VALUES}")
        for each in summaries
        if SINGULAR_VALUES in each["tables"]
    }
    return Section(
        "embeddings",
        "Embeddings",
        "Short vectors for words and phrases. Query them with `addcomp similar` and `addcomp analogy`, and "
        "take them away with `addcomp export`. The bound is proved for the long vectors of counts; where "
        "far more phrases are within it than in the control, it holds for the short ones too.",
        filled(embeddings_table(summaries), reduced_figure(store, summaries), spectrum_figure(spectra)),
    )


def embedding_summaries(store: RunStore, names: Sequence[str]) -> list[Row]:
    records = {name: store.record(stage_name(name)) for name in names}
    return [{"name": name, **record.settings, **record.stats} for name, record in records.items()]


def embeddings_table(summaries: Sequence[Row]) -> Table:
    names = [(key, key, "") for key in ("name", "method", "scheme", "transform")]
    sizes = [(key, key, ",") for key in ("dim", "words", "phrases")]
    shares = [bias.WITHIN, bias.CONTROL_WITHIN]
    rows = [{**(each["bias"] or {}), **each} for each in summaries]
    return Table("Stored embeddings", [*names, *sizes, *shares], rows, bias.CONTROL)


def reduced_figure(store: RunStore, summaries: Sequence[Row]) -> Figure:
    def chart(summary: Row) -> Chart:
        pairs = store.table(f"{stage_name(summary['name'])}/{BIAS}")
        is_ordered = summary.get("scheme") == "nearfar"
        return bias.bias_chart(summary["name"], pairs if is_ordered else bias.in_usual_order(store, pairs))

    charts = [chart(each) for each in summaries if BIAS in each["tables"]]
    caption = f"The bias between vectors of length 1, after reduction. {bias.LINES}"
    return Figure("reduced-bias", "Bias in the reduced space (Figure 13)", caption, charts)


def spectrum_figure(spectra: Mapping[str, pa.Table]) -> Figure:
    def draw(table: pa.Table, axes: Axes) -> None:
        axes.plot(table["rank"], table["value"], color=BLUE)

    charts = [
        Chart(name, "rank", "singular value", partial(draw, table), log="y")
        for name, table in spectra.items()
    ]
    caption = "Where a curve flattens, more dimensions add little."
    return Figure("singular-values", "Singular values (Figure 15)", caption, charts)


def loss_figure() -> Figure:
    errors = np.linspace(-6, 6, 241)

    def draw(axes: Axes) -> None:
        axes.plot(errors, sgns_loss(errors, **_EXAMPLE), color=RED, label=f"k = {_EXAMPLE['k']}")
        axes.plot(errors, sgns_loss(errors, **_EXAMPLE | {"k": np.inf}), color=BLUE, label="k → ∞")
        for line in sgns_asymptotes(errors, **_EXAMPLE):
            axes.plot(errors, line, color=RED, linestyle=":")
        axes.plot(errors, -_EXAMPLE["p"] * (1 + errors), color=BLUE, linestyle=":")
        axes.set(ylim=(0, 6))

    caption = (
        "The loss of Claim 4, for k negatives and a context that is as likely with the target as in the "
        "noise. Dotted lines are asymptotes. It depends on no corpus."
    )
    chart = Chart("SGNS", "v − w, the error of the inner product", "loss over the context's count", draw)
    return Figure("sgns-loss", "The SGNS loss (Figure 4)", caption, [chart])

"""The phrases that need vectors of their own, and the table of all phrases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.phrases.ranking import DEFAULT_TRANSFORM, PHRASE_KINDS
from addcomp_spark.phrases.stage import RANKING
from addcomp_spark.report.content import GREY, Chart, Column, Figure, Listing, Points, Row, Section, Table
from addcomp_spark.report.sections import bias
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS: list[Column] = [
    ("phrase", "phrase", ""),
    ("count", "count", ","),
    ("NPMI", "npmi", ".2f"),
    ("compositionality", "compositionality", ".2f"),
    ("denoised bias", "denoised_bias", ".2f"),
    ("weight", "weight", ".2f"),
    ("advice", "advice", ""),
]
LEGEND = (
    "Compositionality is about 1 if a phrase keeps its words' usual company, and 0 if it keeps none. "
    "The best vector is weight × its own + (1 − weight) × the average of its words'."
)
_BIAS_COLUMNS: list[Column] = [(name, name, ".2f") for name in ("bound", "bias")]
# More than a page has room for.
_MAX_ROWS = 60_000
# For each table of evidence: its title, what its bands divide, and the format of each figure.
_EVIDENCE = {
    "noise": (
        "Bias and noise",
        "count",
        dict.fromkeys(("bias", "noise", "denoised_bias", "weight"), ".3f") | {"store": ".1%"},
    ),
    "held_out": (
        "Distance to the second half, with vectors and weights from the first half alone",
        "count",
        dict.fromkeys(("natural", "composed", "advised", "blended"), ".3f")
        | dict.fromkeys(("composed_wins", "advice_right", "blend_beats_both"), ".1%"),
    ),
    "bound": (
        "Share within the bound (a control pairs each phrase with the words of another)",
        "bound",
        dict.fromkeys(
            ("paper", "without_own_words", "denoised", "denoised_control", "corrected", "corrected_control"),
            ".1%",
        ),
    ),
}


def section(store: RunStore) -> Section | None:
    stages = store.stages(layout.PHRASES)
    if not stages:
        return _from_bias(store)
    preferred = [layout.phrases(kind, DEFAULT_TRANSFORM) for kind in PHRASE_KINDS]
    stage = next(name for name in [*preferred, *stages] if name in stages)
    evidence, table = store.stats(stage), store.table(f"{stage}/{RANKING}")
    command = f"addcomp phrases RUN --kind {evidence['kind']} --transform {evidence['transform']}"
    listing = _listing(table, [*COLUMNS, *_BIAS_COLUMNS], f"`{command} --to FILE.csv` exports every row.")
    return Section(
        "pairs",
        "Pairs",
        "Every frequent pair of neighbouring words, be it a term or not. Those come first whose words stick "
        "together (NPMI, from 0 for chance to 1 for always) and keep other company there than elsewhere. "
        "The advice says which vector better predicts text that it was not made from. "
        f"{LEGEND}",
        [listing, _figure(table)],
        [
            f"For {evidence['store']:,} of {evidence['phrases']:,} phrases, a vector of their own predicts "
            "new text better than the average of their words' does.",
        ],
    )


def evidence_tables(evidence: Row) -> Iterator[Table]:
    for name, (title, banded, figures) in _EVIDENCE.items():
        columns = [(key.replace("_", " "), key, spec) for key, spec in figures.items()]
        rows = [row for row in evidence[name] if row["phrases"]]
        yield Table(title, [(banded, "band", ""), bias.COUNT, *columns], rows)


def _from_bias(store: RunStore) -> Section | None:
    if not (summaries := bias.bias_summaries(store)):
        return None
    # An ordered phrase is spelled as it occurs.
    summary = max(summaries, key=lambda summary: summary["scheme"] == "nearfar")
    stage = layout.bias(*(summary[key] for key in ("scheme", "normalize", "transform")))
    table = store.table(stage)
    table = table.append_column("phrase", bias.phrase_names(table)).sort_by("bound")
    listing = _listing(table, [*COLUMNS[:2], *_BIAS_COLUMNS], f"Every row is in the run, under {stage}.")
    introduction = (
        f"The strongest collocations come first (F = {bias.setting(summary)}). "
        "`addcomp phrases RUN` adds which of them need a vector of their own."
    )
    return Section("pairs", "Pairs", introduction, [listing])


def _listing(table: pa.Table, columns: list[Column], note: str) -> Listing:
    rows = table.select([key for _, key, _ in columns])[:_MAX_ROWS].to_pylist()
    return Listing("", columns, rows, note, name="pairs", more=len(table) - len(rows))


def _figure(table: pa.Table) -> Figure:
    table = table.select(["id", "phrase", "count", "npmi", "compositionality", "weight"]).sort_by("id")

    def points(x: str, y: str) -> Points:
        known = table.filter(pc.field(x).is_valid() & pc.field(y).is_valid())
        return Points(known[x].to_numpy(), known[y].to_numpy(), known["phrase"])

    def advice(axes: Axes) -> None:
        axes.axhline(0.5, color=GREY, linestyle="--", label="store above, compose below")

    charts = [
        Chart("What kind of phrase?", "NPMI", "compositionality", points=points("npmi", "compositionality")),
        Chart("Compose or store?", "count", "weight", advice, points("count", "weight"), log="x"),
    ]
    caption = (
        "Idioms and names lie at the lower right of the first chart. In the second, a frequent phrase's own "
        "vector has little noise, and so earns more weight."
    )
    return Figure("phrases", "Collocation, compositionality and advice", caption, charts)

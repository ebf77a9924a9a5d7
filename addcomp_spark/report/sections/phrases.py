"""The frequent pairs of words, with their verdicts."""

from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.bigrams import default_kind
from addcomp_spark.phrases.ranking import ranking
from addcomp_spark.phrases.stored import FOUND
from addcomp_spark.phrases.verdict import IDIOMATIC, LITERAL
from addcomp_spark.report.content import Chart, Column, Figure, Listing, Points, Section
from addcomp_spark.report.panels import FIGURES
from addcomp_spark.report.sections import bias
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

COLUMNS: list[Column] = [
    ("phrase", "phrase", ""),
    ("verdict", "verdict", ""),
    ("count", "count", ","),
    ("NPMI", "npmi", ".2f"),
    ("compositionality", "compositionality", ".2f"),
    ("denoised bias", "denoised_bias", ".2f"),
    ("weight", "weight", ".2f"),
]
LEGEND = (
    "Compositionality is high if a phrase has the contexts of its words, and 0 if it has none of them. "
    "The weight is that of its own vector in the model."
)
_BIAS_COLUMNS: list[Column] = [(name, name, ".2f") for name in ("bound", "bias")]
# More than a page has room for.
_MAX_ROWS = 60_000
# A few very noisy estimates of compositionality would squeeze the rest of the chart.
_DRAWN_RANGE = -1, 2


def section(store: RunStore) -> Section | None:
    if not store.has(FOUND):
        return _from_bias(store)
    counts = Counts(store)
    table = ranking(counts, default_kind(counts))
    listing = _listing(
        table, [*COLUMNS[:4], *FIGURES], "`addcomp phrases RUN --to FILE.csv` exports them all."
    )
    listing = replace(listing, filter="verdict", shown_columns=5)
    verdicts = Counter(table["verdict"].to_pylist())
    sizes = f"{verdicts[LITERAL]:,} are literal and {verdicts[IDIOMATIC]:,} idiomatic"
    return Section(
        "pairs",
        "Pairs",
        "Every frequent pair of neighbouring words, term or not. Those come first whose words attract "
        "each other (NPMI, from 0 for chance to 1 for always) and have other contexts there than elsewhere.",
        [listing, _figure(table)],
        [f"Of {len(table):,} frequent pairs, {sizes}."],
    )


def _from_bias(store: RunStore) -> Section | None:
    if not (summaries := bias.bias_summaries(store)):
        return None
    # An ordered phrase is spelled as it occurs.
    summary = max(summaries, key=lambda summary: summary["scheme"] == "nearfar")
    stage = layout.bias(*(summary[key] for key in ("scheme", "normalize", "transform")))
    table = store.table(stage)
    table = table.append_column("phrase", bias.phrase_names(table)).sort_by("bound")
    listing = _listing(
        table, [COLUMNS[0], COLUMNS[2], *_BIAS_COLUMNS], f"Every row is in the run, under {stage}."
    )
    introduction = (
        f"The strongest collocations come first (F = {bias.setting(summary)}). "
        "`addcomp phrases RUN` adds a verdict on each."
    )
    return Section("pairs", "Pairs", introduction, [listing])


def _listing(table: pa.Table, columns: list[Column], note: str) -> Listing:
    rows = table.select([key for _, key, _ in columns])[:_MAX_ROWS].to_pylist()
    return Listing("", columns, rows, note, name="pairs", more=len(table) - len(rows))


def _figure(table: pa.Table) -> Figure:
    low, high = _DRAWN_RANGE
    is_drawn = (
        pc.field("npmi").is_valid()
        & (pc.field("compositionality") >= low)
        & (pc.field("compositionality") <= high)
    )
    drawn = table.filter(is_drawn).sort_by("id")
    points = Points(drawn["npmi"].to_numpy(), drawn["compositionality"].to_numpy(), drawn["phrase"])
    chart = Chart("pairs", "NPMI", "compositionality", points=points)
    caption = f"Idioms and names lie at the lower right. Estimates below {low} or above {high} are not drawn."
    return Figure("phrases", "Collocation and compositionality", caption, [chart])

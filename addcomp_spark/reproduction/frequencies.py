"""How often the phrases of a data set occur as bigrams (Figure 14)."""

from functools import partial

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.evaluation.datasets import Dataset
from addcomp_spark.report.content import BLUE, Axes, Chart, Figure, Row, Table
from addcomp_spark.storage.store import RunStore

# Each band by its minimum count.
BANDS = {"0": 0, "1–9": 1, "10–49": 10, "50–199": 50, "≥ 200": 200}


def frequency_parts(store: RunStore, dataset: Dataset) -> list[Figure | Table]:
    by_type: dict[str, set[str]] = {}
    split = normalizer(store)
    for item, section in zip(dataset.items, dataset.sections, strict=True):
        by_type.setdefault(section or "all", set()).update(" ".join(split(phrase)) for phrase in item)
    rows = [{"type": name, **_shares(Subcorpus.of(store), phrases)} for name, phrases in by_type.items()]
    charts = [Chart(row["type"], "count as a bigram", "% of phrases", partial(_draw, row)) for row in rows]
    caption = "Each phrase is counted in its own word order."
    columns = [("type", "type", ""), ("phrases", "phrases", ","), *((band, band, ".0%") for band in BANDS)]
    return [
        Figure("frequencies", f"The phrases of {dataset.name} in the corpus", caption, charts),
        Table("Share of the phrases by count", columns, rows),
    ]


def _shares(corpus: Subcorpus, phrases: set[str]) -> Row:
    counts = count_texts(corpus, pa.array(sorted(phrases))).counts
    shares = np.histogram(counts, [*BANDS.values(), np.inf])[0] / len(counts)
    return {"phrases": len(phrases), **dict(zip(BANDS, shares, strict=True))}


def _draw(row: Row, axes: Axes) -> None:
    axes.bar(list(BANDS), [100 * row[band] for band in BANDS], color=BLUE)

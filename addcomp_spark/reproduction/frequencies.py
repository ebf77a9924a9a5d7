"""How often the phrases of a data set occur as bigrams (Figure 14)."""

from functools import partial

import numpy as np

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.reader import Counts
from addcomp_spark.evaluation.datasets import Dataset
from addcomp_spark.report.content import BLUE, Axes, Chart, Figure, Row, Table
from addcomp_spark.storage.store import RunStore

# Each band by its minimum count. A phrase with a word outside the lexicon cannot be counted.
_UNKNOWN = -1
BANDS = {"rare word": _UNKNOWN, "0": 0, "1–9": 1, "10–49": 10, "50–199": 50, "≥ 200": 200}


def frequency_parts(store: RunStore, dataset: Dataset) -> list[Figure | Table]:
    rows = frequency_rows(store, dataset)
    charts = [Chart(row["type"], "count as a bigram", "% of phrases", partial(_draw, row)) for row in rows]
    caption = "“Rare word” marks phrases with a word outside the lexicon, which are not counted."
    columns = [("type", "type", ""), ("phrases", "phrases", ","), *((band, band, ".0%") for band in BANDS)]
    return [
        Figure("frequencies", f"The phrases of {dataset.name} in the corpus", caption, charts),
        Table("Share of the phrases by count", columns, rows),
    ]


def frequency_rows(store: RunStore, dataset: Dataset) -> list[Row]:
    """The phrases must have been listed. One that then is no target never occurs."""
    counts, split = Counts(store), normalizer(store)
    targets, ids = counts.targets("ordered", listed=True), counts.lexicon.ids
    pairs = zip(targets.s.tolist(), targets.t.tolist(), strict=True)
    known: dict[tuple[int, ...], int] = dict(zip(pairs, targets.counts.tolist(), strict=True))
    by_type: dict[str, dict[str, int]] = {}
    for item, section in zip(dataset.items, dataset.sections, strict=True):
        for phrase in item:
            pair = tuple(ids.get(word, _UNKNOWN) for word in split(phrase))
            count = known.get(pair, 0) if len(pair) == 2 and _UNKNOWN not in pair else _UNKNOWN
            by_type.setdefault(section or "all", {})[phrase] = count
    return [
        {"type": name, "phrases": len(found), **dict(zip(BANDS, _shares(list(found.values())), strict=True))}
        for name, found in by_type.items()
    ]


def _shares(counts: list[int]) -> np.ndarray:
    return np.histogram(counts, [*BANDS.values(), np.inf])[0] / len(counts)


def _draw(row: Row, axes: Axes) -> None:
    axes.bar(list(BANDS), [100 * row[band] for band in BANDS], color=BLUE)

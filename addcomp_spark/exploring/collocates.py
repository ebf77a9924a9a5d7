"""The words and terms that go with a word or a phrase."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.counting.association import signed_g_squared
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import require_at_least, require_choice
from addcomp_spark.exploring.absence import warn_of_absence
from addcomp_spark.exploring.company import count_company, count_words
from addcomp_spark.exploring.search import Search
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DEFAULT_COLLOCATES = 20
MEASURES = {"logdice": "log_dice", "llr": "llr"}
SIDES = {"both": "together", "before": "before", "after": "after"}
# One meeting may always be an accident.
_LEAST_TOGETHER = 2
# The G² that chance exceeds one time in twenty.
_LEAST_LLR = 3.84
# A word or a term gives way to a longer term that accounts for this share of its count near the phrase.
_ABSORBED = 0.8


def find_collocates(
    run: PathLike,
    text: str,
    *,
    top: int | None = DEFAULT_COLLOCATES,
    by: str = "logdice",
    side: str = "both",
    window: int | None = None,
    spark: SparkSession | None = None,
) -> pa.Table:
    """The words and terms that stand near a word or a phrase more often than by chance, strongest first.

    A row has ``text``, its counts ``before``, ``after`` and ``together``, its ``count`` in the whole corpus,
    ``log_dice`` and ``llr``. ``window`` is in words, and is the run's own unless you say so.
    """
    require_at_least("--top", top or 0, 0)
    require_choice("measure", by, MEASURES)
    require_choice("side", side, SIDES)
    store = RunStore.open(run, spark)
    counts = Counts(store)
    window = counts.window if window is None else window
    require_at_least("--window", window, 1)
    search, terms = Search.for_text(store, text), read_terms(store)
    if not store.has(layout.TERMS):
        progress.log.info("The run has no terms yet. `addcomp terms RUN` adds them to the collocates.")
    reach = int(min(window, counts.tokens))
    company, uses = count_company(store, search, reach, Search(terms["term"].to_pylist()))
    if not uses:
        warn_of_absence(store, search)
    table = _measured(company, SIDES[side], uses, counts, terms)
    table = _without_absorbed(table.filter(pc.field("llr") >= _LEAST_LLR), SIDES[side])
    table = table.sort_by([(MEASURES[by], "descending"), ("text", "ascending")])
    return table.slice(0, int(top) if top else None)


def _measured(company: pa.Table, side: str, uses: int, counts: Counts, terms: pa.Table) -> pa.Table:
    """With the columns ``count``, ``log_dice`` and ``llr``."""
    is_word = pc.invert(pc.match_substring(company["text"], " "))
    tokens_near = company[side].filter(is_word).to_numpy().sum()
    company = company.filter(pc.field(side) >= _LEAST_TOGETHER)
    near, overall = company[side].to_numpy(), _corpus_counts(counts, terms, company["text"])
    log_dice = 14 + np.log2(2 * near / (uses + overall))
    llr = signed_g_squared(near, overall, tokens_near, counts.tokens)
    return pa.table(
        [*company.columns, overall, log_dice, llr], [*company.column_names, "count", "log_dice", "llr"]
    )


def _corpus_counts(counts: Counts, terms: pa.Table, texts: pa.ChunkedArray) -> np.ndarray:
    known = pa.concat_arrays([counts.lexicon.words, terms["term"].combine_chunks()]).cast(texts.type)
    places = pc.index_in(texts, known).fill_null(-1).to_numpy()
    found = np.concatenate([counts.lexicon.counts, terms["count"].to_numpy()])[places]
    if (is_rare := places < 0).any():
        found[is_rare] = count_words(counts.store, texts.filter(is_rare).to_pylist())
    return found


def _without_absorbed(table: pa.Table, side: str) -> pa.Table:
    """So that `myocardial infarction` does not bring `myocardial` and `infarction` with it."""
    near = dict(zip(table["text"].to_pylist(), table[side].to_pylist(), strict=True))
    absorbed = set()
    for term, count in near.items():
        words = term.split(" ")
        parts = {" ".join(words[i:j]) for j in range(len(words) + 1) for i in range(j)} - {term}
        absorbed |= {part for part in parts if part in near and count >= _ABSORBED * near[part]}
    return table.filter(pa.array([text not in absorbed for text in near], pa.bool_()))

"""Example sentences for any word or phrase."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.exploring.absence import warn_of_absence
from addcomp_spark.exploring.quoting import quote
from addcomp_spark.exploring.sampling import sample_occurrences
from addcomp_spark.exploring.search import Search
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DEFAULT_EXAMPLES = 20
# The uses among which the most and the least literal are sought.
_JUDGED_USES = 1000
# Words on each side of the phrase, in an example for a page.
_SHORT_REACH = 14


def find_examples(
    run: PathLike,
    text: str,
    *,
    top: int | None = DEFAULT_EXAMPLES,
    literal: bool = False,
    spark: SparkSession | None = None,
) -> pa.Table:
    """Sentences that hold a word or a phrase, spread over the documents. ``top=None`` gives them all.

    A row has the ``sentence``, its three parts ``before``, ``match`` and ``after``, and its ``file`` and
    ``document``. With ``literal``, the rows are a phrase's most and least literal uses, by ``literalness``.
    """
    require_at_least("--top", top or 0, 0)
    most = int(top) if top else None
    store = RunStore.open(run, spark)
    search = Search.for_text(store, text)
    words = search.phrases[0].as_py().split(" ")
    if literal and len(words) == 1:
        raise InputError("--literal compares a phrase with its words, so it needs two words or more.")
    store.warn_of_gaps()
    sampled = max(most, _JUDGED_USES) if literal and most else most
    examples = quote(store, sample_occurrences(store, search, sampled))
    if not len(examples):
        warn_of_absence(store, search)
    return _most_and_least_literal(store, search, examples, most) if literal else examples


def short_examples(store: RunStore, phrases: Sequence[str], most: int) -> list[list[dict[str, Any]]]:
    """For each of many distinct phrases, a few rows like those of ``find_examples``."""
    occurrences = sample_occurrences(store, Search(phrases), most)
    rows = quote(store, occurrences, _SHORT_REACH).to_pylist()
    examples: list[list[dict[str, Any]]] = [[] for _ in phrases]
    for phrase, row in zip(occurrences["phrase"].to_pylist(), rows, strict=True):
        examples[phrase].append(row)
    return examples


def _most_and_least_literal(store: RunStore, search: Search, uses: pa.Table, most: int | None) -> pa.Table:
    from addcomp_spark.exploring.literal import literalness  # It needs SciPy, which plain examples do not.

    scores = literalness(store, search, uses) if len(uses) else np.empty(0)
    order = np.argsort(-scores, kind="stable")
    if most and most < len(order):
        order = np.delete(order, slice(most - most // 2, len(order) - most // 2))
    return uses.append_column("literalness", pa.array(scores)).take(order)

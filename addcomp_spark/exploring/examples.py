"""Example sentences for any word, phrase or pattern."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.exploring.absence import explain_absence
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.exploring.quoting import quote
from addcomp_spark.exploring.sampling import sample_occurrences, sample_word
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
    where: Where = None,
    literal: bool = False,
    spark: SparkSession | None = None,
) -> pa.Table:
    """Sentences that hold a word, a phrase or a pattern, spread over the documents. ``top=None`` gives all.

    A row has the ``sentence``, its three parts ``before``, ``match`` and ``after``, and its ``file``. Its
    ``document`` is a title or else an id, with its ``id``, its ``number`` and any ``fields``. With
    ``literal``, the rows are a phrase's most and least literal uses, by ``literalness``.
    """
    corpus = Subcorpus.of(RunStore.open(run, spark), where)
    return examples_in(corpus, Pattern.parse(corpus.store, text), top, literal)


def examples_in(corpus: Subcorpus, pattern: Pattern, top: int | None, literal: bool = False) -> pa.Table:
    require_at_least("--top", top or 0, 0)
    limit = int(top) if top else None
    if literal and len(pattern.words or ()) < 2:
        raise InputError("--literal compares a phrase with its words, so it needs two words or more.")
    corpus.store.warn_of_gaps()
    if limit and pattern.is_one_word:
        occurrences = sample_word(corpus, pattern, limit)
    else:
        occurrences = sample_occurrences(
            corpus, pattern, max(limit, _JUDGED_USES) if literal and limit else limit
        )
    examples = quote(corpus.documents, occurrences)
    if not len(examples):
        progress.log.warning("%s", explain_absence(corpus, pattern))
    return _most_and_least_literal(corpus, pattern, examples, limit) if literal else examples


def short_examples(corpus: Subcorpus, phrases: Sequence[str], limit: int) -> list[list[dict[str, Any]]]:
    """For each of many distinct phrases, a few rows for a page. They have neither paths nor fields."""
    occurrences = sample_occurrences(corpus, Matcher(phrases), limit)
    table = quote(corpus.documents, occurrences, _SHORT_REACH)
    rows = table.select([name for name in table.column_names if name not in ("file", "fields")]).to_pylist()
    examples: list[list[dict[str, Any]]] = [[] for _ in phrases]
    for phrase, row in zip(occurrences["phrase"].to_pylist(), rows, strict=True):
        examples[phrase].append(row)
    return examples


def _most_and_least_literal(
    corpus: Subcorpus, pattern: Pattern, uses: pa.Table, limit: int | None
) -> pa.Table:
    from addcomp_spark.exploring.literal import literalness  # It needs SciPy, which plain examples do not.

    scores = literalness(corpus.documents, pattern, uses) if len(uses) else np.empty(0)
    order = np.argsort(-scores, kind="stable")
    if limit and limit < len(order):
        order = np.delete(order, slice(limit - limit // 2, len(order) - limit // 2))
    return uses.append_column("literalness", pa.array(scores)).take(order)

"""Explaining a paraphrase, an analogy, or a file of either."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.papers.explain import analogies, paraphrases, questions
from addcomp_spark.papers.explain.explainer import (
    DEFAULT_MIN_PICKS,
    DEFAULT_SMOOTHING,
    Explainer,
    ExplainOptions,
)
from addcomp_spark.papers.explain.linear import LinearEmbedding, store_embedding
from addcomp_spark.papers.explain.questions import Questions, Source, Words
from addcomp_spark.papers.explain.set_counts import store_sets
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DEFAULT_DIM = 200


def explain_paraphrase(
    run: PathLike,
    words: Words,
    word: str | None = None,
    *,
    smoothing: float = DEFAULT_SMOOTHING,
    min_picks: int = DEFAULT_MIN_PICKS,
    spark: SparkSession | None = None,
) -> dict[str, Any]:
    """How far a set of 2 or 3 words is from paraphrasing a word, or else the word that it is nearest to.

    The result has the columns of the one row of ``items``, and the tables ``best`` and ``contexts``
    (docs/papers.md). If ``status`` is "too rare", the terms are None and there are no contexts.
    """
    counts, options = _open(run, spark), ExplainOptions(smoothing, min_picks)
    return _as_one(_paraphrases(counts, questions.typed_paraphrase(counts, words, word), options))


def explain_paraphrases(
    run: PathLike,
    source: Source,
    *,
    smoothing: float = DEFAULT_SMOOTHING,
    min_picks: int = DEFAULT_MIN_PICKS,
    spark: SparkSession | None = None,
) -> dict[str, Any]:
    """The tables ``items`` and ``best`` for a file, or a list, of lines like "man royal -> king"."""
    counts, options = _open(run, spark), ExplainOptions(smoothing, min_picks)
    return _paraphrases(counts, questions.read_paraphrases(counts, source), options)


def explain_analogy(
    run: PathLike,
    words: Words,
    *,
    smoothing: float = DEFAULT_SMOOTHING,
    min_picks: int = DEFAULT_MIN_PICKS,
    dim: int = DEFAULT_DIM,
    spark: SparkSession | None = None,
) -> dict[str, Any]:
    """The error terms of an analogy such as "man king woman queen", and the table ``contexts``."""
    counts, options = _open(run, spark), ExplainOptions(smoothing, min_picks)
    return _as_one(_analogies(counts, questions.typed_analogy(counts, words), options, dim))


def explain_analogies(
    run: PathLike,
    source: Source,
    *,
    smoothing: float = DEFAULT_SMOOTHING,
    min_picks: int = DEFAULT_MIN_PICKS,
    dim: int = DEFAULT_DIM,
    spark: SparkSession | None = None,
) -> dict[str, Any]:
    """The tables ``items``, ``sections`` and ``success`` for an analogy file, or a list of its lines."""
    counts, options = _open(run, spark), ExplainOptions(smoothing, min_picks)
    return _analogies(counts, questions.read_analogies(counts, source), options, dim)


def _open(run: PathLike, spark: SparkSession | None) -> Counts:
    counts = Counts(RunStore.open(run, spark))
    if not counts.matrix("word").cells:
        raise InputError(f"No two lexicon words of {counts.store.root} co-occur. Count a larger corpus.")
    return counts


def _paraphrases(counts: Counts, asked: Questions, options: ExplainOptions) -> dict[str, Any]:
    sets = [paraphrases.set_of(question) for question in asked.items if question.ids]
    explainer = Explainer(asked, store_sets(counts, sets), options)
    return explainer.store("paraphrases", partial(paraphrases.explain, explainer), {})


def _analogies(counts: Counts, asked: Questions, options: ExplainOptions, dim: int) -> dict[str, Any]:
    require_at_least("--dim", dim, 1)
    sets = [words for question in asked.items if question.ids for words in analogies.sets_of(question.ids)]
    explainer = Explainer(asked, store_sets(counts, sets), options)
    stage = store_embedding(explainer, int(dim))
    return explainer.store(
        "analogies",
        lambda: analogies.explain(explainer, LinearEmbedding.read(counts.store.stored(stage))),
        {"dim": int(dim)},
        [stage],
    )


def _as_one(result: dict[str, Any]) -> dict[str, Any]:
    (row,) = result.pop("items").to_pylist()
    del result["statuses"]
    return row | result

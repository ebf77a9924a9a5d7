"""Explaining a paraphrase, an analogy, or a file of either.

The ``options`` of each function are ``smoothing``, ``min_picks`` and ``dim`` (docs/papers.md).
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import pyarrow as pa
import regex

from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError
from addcomp_spark.papers.explain import analogies, paraphrases, questions
from addcomp_spark.papers.explain.linear import LinearEmbedding, store_linear_embedding
from addcomp_spark.papers.explain.questions import EXPLAINED, FileOrLines, Questions, Words
from addcomp_spark.papers.explain.set_counts import ExplainOptions, SetCounts, store_sets
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import Output, RunStore, Stage, digest

_MAX_NAME_LENGTH = 40


def explain_paraphrase(
    run: PathLike, words: Words, word: str | None = None, *, spark: Session = None, **options: Any
) -> dict[str, Any]:
    """How far a set of 2 or 3 words is from paraphrasing a word, or else the word that it is nearest to.

    The result has the columns of the one row of ``items``, and the tables ``best`` and ``contexts``
    (docs/papers.md). If ``status`` is "too rare", the terms are None and there are no contexts.
    """
    counts = _open(run, spark)
    return _paraphrases(counts, questions.typed_paraphrase(counts, words, word), ExplainOptions(**options))


def explain_paraphrases(
    run: PathLike, source: FileOrLines, *, spark: Session = None, **options: Any
) -> dict[str, Any]:
    """The tables ``items`` and ``best`` for a file, or a list, of lines like "man royal -> king"."""
    counts = _open(run, spark)
    return _paraphrases(counts, questions.read_paraphrases(counts, source), ExplainOptions(**options))


def explain_analogy(run: PathLike, words: Words, *, spark: Session = None, **options: Any) -> dict[str, Any]:
    """The error terms of an analogy such as "man king woman queen", and the table ``contexts``."""
    counts = _open(run, spark)
    return _analogies(counts, questions.typed_analogy(counts, words), ExplainOptions(**options))


def explain_analogies(
    run: PathLike, source: FileOrLines, *, spark: Session = None, **options: Any
) -> dict[str, Any]:
    """The tables ``items``, ``sections`` and ``success`` for an analogy file, or a list of its lines."""
    counts = _open(run, spark)
    return _analogies(counts, questions.read_analogies(counts, source), ExplainOptions(**options))


def _open(run: PathLike, spark: Session) -> Counts:
    counts = Counts(RunStore.open(run, spark))
    if not counts.matrix("word").cells:
        raise InputError(f"No two lexicon words of {counts.store.root} co-occur. Count a larger corpus.")
    return counts


def _paraphrases(counts: Counts, asked: Questions, options: ExplainOptions) -> dict[str, Any]:
    sets = [paraphrases.set_of(question) for question in asked.items if question.ids]
    counted = store_sets(counts, sets, options)
    return _store("paraphrases", asked, counted, partial(paraphrases.explain, asked, counted))


def _analogies(counts: Counts, asked: Questions, options: ExplainOptions) -> dict[str, Any]:
    sets = [words for question in asked.items if question.ids for words in analogies.sets_of(question.ids)]
    counted = store_sets(counts, sets, options)
    embedding = store_linear_embedding(counted)

    def explain() -> dict[str, pa.Table]:
        return analogies.explain(asked, counted, LinearEmbedding.read(counts.store.stored(embedding)))

    return _store("analogies", asked, counted, explain, [embedding], dim=int(options.dim))


def _store(
    group: str,
    asked: Questions,
    counted: SetCounts,
    explain: Callable[[], dict[str, pa.Table]],
    needs: Sequence[str] = (),
    **own_settings: int,
) -> dict[str, Any]:
    """The figures and the tables. A stage is named for all that made it, so none is replaced."""
    store, options = counted.counts.store, counted.options
    settings = {"smoothing": float(options.smoothing), "min_picks": int(options.min_picks), **own_settings}
    slug = "-".join(regex.findall(r"\w+", asked.name))[:_MAX_NAME_LENGTH].lstrip("_") or group
    name = f"{layout.EXPLANATIONS}/{group}/{slug}-{digest([asdict(asked), settings])[:12]}"

    def make() -> Output:
        tables = explain()
        statuses = tables["items"]["status"].to_pylist()
        sizes = {status: statuses.count(status) for status in dict.fromkeys([EXPLAINED, *statuses])}
        stats = {"name": asked.name, "is_typed": asked.is_typed, "statuses": sizes, "tables": list(tables)}
        return Output(tables, stats)

    needs = [counted.stage, *counted.counts.stages("word"), *needs]
    stats = store.ensure_tables(Stage(name, f"Explaining {asked.name}", settings, needs), make)
    tables = {key: store.table(f"{name}/{key}") for key in stats["tables"]}
    summary = tables.pop("items").to_pylist()[0] if asked.is_typed else {"statuses": stats["statuses"]}
    return {"name": asked.name, "stage": name, **settings, **summary, **tables}

"""Counting a corpus into a run, and adding phrases to one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from addcomp_spark.corpus.ingest import Corpus, store_corpus
from addcomp_spark.corpus.normalize import normalizer
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS, check_window
from addcomp_spark.counting.listed import store_listed
from addcomp_spark.counting.phrase_lists import Phrases, read_phrases, split_phrases
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import check_replacement, store_kinds, store_lexicon
from addcomp_spark.errors import name_list, require_at_least
from addcomp_spark.phrases.ranking import ranked_kinds
from addcomp_spark.run import Run
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def count_corpus(
    corpus: Corpus,
    out: PathLike,
    *,
    min_count: int | None = None,
    kinds: str | Sequence[str] = tuple(KINDS),
    window: int = DEFAULT_WINDOW,
    phrases: Phrases | None = None,
    overwrite: bool = False,
    spark: SparkSession | None = None,
    **reading: Any,
) -> Run:
    """Count the contexts of words and bigrams into the run ``out``, skipping the stages that are done.

    ``corpus`` is a path, several, or a DataFrame of text or of token arrays. ``reading`` takes ``format``,
    ``text_column``, ``lemmas``, ``lemmatize``, ``language``, ``keep_case``, ``encoding``, ``sample`` and
    ``seed`` (docs/corpora.md). ``overwrite`` allows stages that were made differently to be replaced.
    """
    counting = Counting(min_count, kinds, window, phrases)
    return count(corpus, out, counting, CorpusOptions(**reading), overwrite=overwrite, spark=spark)


@dataclass(frozen=True)
class Counting:
    """What to count: the options of docs/counting.md."""

    min_count: int | None = None
    kinds: str | Sequence[str] = tuple(KINDS)
    window: int = DEFAULT_WINDOW
    phrases: Phrases | None = None


def count(
    corpus: Corpus,
    out: PathLike,
    counting: Counting,
    reading: CorpusOptions,
    *,
    overwrite: bool,
    spark: SparkSession | None,
    with_halves: bool = False,
) -> Run:
    """``with_halves`` counts what the ranking of phrases will need too, which spares that a scan."""
    min_count, kinds = counting.min_count, name_list("kind", counting.kinds, KINDS)
    halves = ranked_kinds(kinds) if with_halves else ()
    check_window(counting.window)
    if min_count is not None:
        require_at_least("--min-count", min_count, 1)
    listed = None if counting.phrases is None else read_phrases(counting.phrases)
    with RunStore.creating(out, spark) as store:
        check = partial(check_replacement, store, min_count)
        store_corpus(store, corpus, reading, spark=spark, overwrite=overwrite, check=check)
        pairs = None if listed is None else split_phrases(listed, normalizer(store))
        counts = store_lexicon(store, min_count, counting.window, overwrite=overwrite)
        store_kinds(counts, kinds, halves=halves, overwrite=overwrite)
        if pairs is not None:
            store_listed(counts, pairs)
    return Run(store.root)


def add_phrases(run: PathLike, phrases: Phrases, *, spark: SparkSession | None = None) -> Run:
    """Make two-word phrases targets of a counted run, at any count above 0. Nothing is counted again."""
    store = RunStore.open(run, spark)
    store_listed(Counts(store), split_phrases(read_phrases(phrases), normalizer(store)))
    return Run(store.root)

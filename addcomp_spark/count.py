"""Counting a corpus into a run, and adding phrases to one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from addcomp_spark import progress
from addcomp_spark.corpus.ingest import Corpus, store_corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS, check_window
from addcomp_spark.counting.listed import can_be_target, store_listed
from addcomp_spark.counting.phrase_lists import Phrases, listed_words, read_phrases
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import check_replacement, store_kinds, store_lexicon
from addcomp_spark.documents.metadata import read_metadata
from addcomp_spark.documents.stage import documents_stage, store_metadata
from addcomp_spark.errors import name_list, require_at_least, some_of
from addcomp_spark.phrases.ranking import ranked_kinds
from addcomp_spark.run import Run
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.edits import edit_terms
from addcomp_spark.terms.theory import store_contexts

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
    """What to count: the options of docs/runs.md."""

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
    listed = {} if counting.phrases is None else read_phrases(counting.phrases)
    metadata = reading.metadata and read_metadata(locate(reading.metadata, spark), reading.id_column)
    with RunStore.creating(out, spark) as store:
        check = partial(check_replacement, store, min_count)
        store_corpus(store, corpus, reading, spark=spark, overwrite=overwrite, check=check)
        phrases = listed_words(listed, normalizer(store))
        if metadata:
            store_metadata(store, metadata)
        also = [documents_stage(store)]
        counts = store_lexicon(store, min_count, counting.window, also=also, overwrite=overwrite)
        store_kinds(counts, kinds, halves=halves, overwrite=overwrite)
        _store_phrases(counts, phrases)
    return Run(store.root)


def add_phrases(run: PathLike, phrases: Phrases, *, spark: SparkSession | None = None) -> Run:
    """Have the contexts of phrases counted in a finished run, however long or rare they are.

    Two words of the lexicon become a target. Any other phrase is kept among the terms.
    """
    store = RunStore.open(run, spark)
    _store_phrases(Counts(store), listed_words(read_phrases(phrases), normalizer(store)))
    return Run(store.root)


def _store_phrases(counts: Counts, phrases: list[list[str]]) -> None:
    terms = {" ".join(words) for words in phrases if not can_be_target(counts, words)}
    if any(can_be_target(counts, words) for words in phrases):
        store_listed(counts, phrases)
    if terms:
        edit_terms(counts.store, keep=terms)
        store_contexts(counts, layout.KEPT_TERMS)
        progress.log.info(
            "Kept among the terms, being longer or having a rare word: %s", some_of(sorted(terms))
        )

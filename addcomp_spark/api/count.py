"""Counting a corpus into a run, and adding phrases to one."""

from collections.abc import Sequence
from typing import Any

from addcomp_spark.corpus.ingest import Corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS, check_window
from addcomp_spark.counting.phrase_lists import PhraseList, read_phrases
from addcomp_spark.errors import name_list, require_at_least
from addcomp_spark.phrases.stored import FOUND
from addcomp_spark.pipeline import Job, take_steps
from addcomp_spark.run import Run
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore
from addcomp_spark.update import take_or_update


def count_corpus(
    corpus: Corpus,
    out: PathLike,
    *,
    min_count: int | None = None,
    kinds: str | Sequence[str] = tuple(KINDS),
    window: int = DEFAULT_WINDOW,
    phrases: PhraseList | None = None,
    overwrite: bool = False,
    update: bool = False,
    spark: Session = None,
    **reading: Any,
) -> Run:
    """Count the contexts of words and bigrams into the run ``out``, skipping the stages that are done.

    ``corpus`` is a path, several, or a DataFrame of text or of token arrays. ``reading`` takes ``format``,
    ``text_column``, ``lemmas``, ``lemmatize``, ``language``, ``keep_case``, ``encoding``, ``sample`` and
    ``seed`` (docs/corpora.md). ``overwrite`` allows stages that were made differently to be replaced.
    ``update`` brings the run up to date with a corpus that has changed, reading only what is new.
    """
    options = {"min_count": min_count, "kinds": kinds, "window": window, "phrases": phrases}
    job = counting_job(corpus, overwrite=overwrite, spark=spark, **options, **reading)
    with RunStore.creating(out, spark) as store:
        take_or_update(store, ["lists"], job, update)
    return Run(store.root)


def counting_job(
    corpus: Corpus,
    *,
    min_count: Any = None,
    kinds: Any = tuple(KINDS),
    window: Any = DEFAULT_WINDOW,
    phrases: Any = None,
    overwrite: bool = False,
    spark: Session = None,
    **reading: Any,
) -> Job:
    """The options of ``count_corpus``, checked."""
    check_window(window)
    if min_count is not None:
        require_at_least("--min-count", min_count, 1)
    return Job(
        corpus,
        CorpusOptions(**reading),
        min_count,
        window,
        name_list("kind", kinds, KINDS),
        {} if phrases is None else read_phrases(phrases),
        overwrite=overwrite,
        spark=spark,
    )


def add_phrases(run: PathLike, phrases: PhraseList, *, spark: Session = None) -> Run:
    """Have the contexts of phrases counted in a finished run, however long or rare they are.

    Two words of the lexicon become a target. Any other phrase is kept among the terms.
    """
    store = RunStore.open(run, spark)
    with store.writing():
        take_steps(store, ["verdicts" if store.has(FOUND) else "lists"], Job(phrases=read_phrases(phrases)))
    return Run(store.root)

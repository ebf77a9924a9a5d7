"""The steps of the job, in order, each with the steps that it needs.

A step stores one stage or several in the run, and skips those that are there already.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from addcomp_spark import machine, progress
from addcomp_spark.bias.stage import store_bias
from addcomp_spark.corpus.ingest import Corpus, store_corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.halves import word_half_stage
from addcomp_spark.counting.kinds import DEFAULT_WINDOW
from addcomp_spark.counting.listed import can_be_target, store_listed
from addcomp_spark.counting.phrase_lists import listed_words
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import check_replacement, store_contexts, store_lexicon, store_targets
from addcomp_spark.counting.vocabulary import vocabulary_stage
from addcomp_spark.documents.metadata import read_metadata
from addcomp_spark.documents.stage import documents_stage, store_metadata
from addcomp_spark.embeddings.blended import require_memory
from addcomp_spark.embeddings.recipes import default_settings
from addcomp_spark.embeddings.stored import DEFAULT_NAME, embedding_names
from addcomp_spark.embeddings.train import store_embedding
from addcomp_spark.errors import some_of
from addcomp_spark.phrases.contexts import SCHEME
from addcomp_spark.phrases.stage import store_prerequisites, store_verdicts
from addcomp_spark.search.stage import store_search
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import Session, locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import read_corrections, record_corrections
from addcomp_spark.terms.kept import store_kept_terms
from addcomp_spark.terms.repeats import repeats_stage
from addcomp_spark.terms.stage import store_terms, term_settings
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import Transform


@dataclass(frozen=True)
class Job:
    """What is asked of the steps. Without a corpus, they add to a run that is counted already."""

    corpus: Corpus | None = None
    reading: CorpusOptions = field(default_factory=CorpusOptions)
    min_count: int | None = None
    window: int = DEFAULT_WINDOW
    kinds: Sequence[str] = ()
    # Phrases to list, as typed, by a description of where each stands.
    phrases: dict[str, str] = field(default_factory=dict)
    transforms: Sequence[Transform] = ()
    normalize: str = "contexts"
    # Of ``store_terms``, and the settings of the default embedding.
    term_options: Mapping[str, int] = field(default_factory=dict)
    embedding: Mapping[str, Any] = field(default_factory=default_settings)
    overwrite: bool = False
    # In an update: the run as it was.
    earlier: RunStore | None = None
    spark: Session = None
    # All the steps that will be taken. An early one may count for a later one, which spares that a scan.
    steps: frozenset[str] = frozenset()


class Step(NamedTuple):
    needs: Sequence[str]
    take: Callable[[RunStore, Job], Any]


def take_steps(store: RunStore, names: Sequence[str], job: Job) -> dict[str, Any]:
    """Take these steps and all that they need, and return the result of each."""
    wanted = set(names)
    for name, step in reversed(STEPS.items()):
        if name in wanted:
            wanted.update(step.needs)
    job = replace(job, steps=frozenset(wanted))
    return {name: step.take(store, job) for name, step in STEPS.items() if name in wanted}


def _read_corpus(store: RunStore, job: Job) -> None:
    if "embedding" in job.steps:
        machine.require_memory(machine.MIN_BYTES, "Even on a small corpus, the job")
    if job.corpus is not None:
        # It is read first, so that a faulty table costs nothing.
        path = job.reading.metadata
        metadata = read_metadata(locate(path, job.spark), job.reading.id_column) if path else None
        check = partial(check_replacement, store, job.min_count)
        flags = {"overwrite": job.overwrite, "update": job.earlier is not None}
        store_corpus(store, job.corpus, job.reading, spark=job.spark, check=check, **flags)
        if metadata:
            store_metadata(store, metadata)
    listed_words(job.phrases, normalizer(store))  # A faulty list is refused before the long work.


def _count_words(store: RunStore, job: Job) -> None:
    if job.corpus is not None:
        also = [documents_stage(store), *([vocabulary_stage()] if "terms" in job.steps else [])]
        counts = store_lexicon(store, job.min_count, job.window, also=also, overwrite=job.overwrite)
        if "embedding" in job.steps and DEFAULT_NAME not in embedding_names(store):
            # The words alone may be too many, which is best known before the long work.
            require_memory(counts, store.stats(layout.VOCABULARY)["words"], job.embedding["dim"])


def _count_contexts(store: RunStore, job: Job) -> None:
    """One scan finds the bigram targets, and a second counts the contexts of all kinds."""
    counts = Counts(store)
    if job.corpus is None:
        return
    threshold = term_settings(store, **job.term_options)["min_count"]
    repeats = [repeats_stage(store, threshold)] if "terms" in job.steps else []
    store_targets(counts, job.kinds, also=repeats, overwrite=job.overwrite)
    half = [word_half_stage(counts)] if "verdicts" in job.steps and "word" in job.kinds else []
    store_contexts(counts, job.kinds, also=half, overwrite=job.overwrite)


def _apply_lists(store: RunStore, job: Job) -> None:
    """The phrases that the user lists now, and all that were listed, kept or dropped before."""
    counts = Counts(store)
    new = listed_words(job.phrases, normalizer(store))
    if any(can_be_target(counts, words) for words in new):
        store_listed(counts, new)
    if new:
        record_corrections(store, listed=job.phrases.values())
    if terms := sorted({" ".join(words) for words in new if not can_be_target(counts, words)}):
        progress.log.info("Kept among the terms, being longer or having a rare word: %s", some_of(terms))
    every = [phrase.split(" ") for phrase in sorted(read_corrections(store).listed)]
    if every and job.corpus is not None and (counts.has("ordered") or counts.has("unordered")):
        store_listed(counts, every)
    store_kept_terms(counts)


def _measure_bias(store: RunStore, job: Job) -> list[dict[str, Any]]:
    counts = Counts(store)
    schemes = [s for s in counts.schemes() if counts.matrix(s.phrase).shape[0] > 1]
    if not schemes:
        progress.log.warning(
            "The bias is left out. It needs two bigrams that reach --min-count, and the --kinds "
            "word,unordered or ordered,left,right."
        )
    return [
        store_bias(Vectors(counts, f, job.normalize), scheme) for scheme in schemes for f in job.transforms
    ]


def _find_terms(store: RunStore, job: Job) -> None:
    store_terms(store, **job.term_options)


def _embed(store: RunStore, job: Job) -> dict[str, Any] | None:
    counts = Counts(store)
    if counts.has("word") and len(counts.lexicon) > 1 and counts.matrix("word").cells:
        settings = dict(job.embedding)
        return store_embedding(store, DEFAULT_NAME, settings, overwrite=job.overwrite, earlier=job.earlier)
    progress.log.warning("The embedding and its scores are left out. They need the contexts of words.")
    return None


def _index_for_search(store: RunStore, job: Job) -> None:
    store_search(store, job.earlier)


def _judge_phrases(store: RunStore, job: Job) -> None:
    counts = Counts(store)
    if job.corpus is None or (counts.has(*SCHEME.kinds) and counts.matrix(SCHEME.phrase).shape[0] > 1):
        store_prerequisites(counts)
        store_verdicts(counts)
    else:
        progress.log.warning(
            "The verdicts are left out. They need two bigrams that reach --min-count, and the --kinds "
            "word,unordered."
        )


STEPS = {
    "tokens": Step([], _read_corpus),
    "lexicon": Step(["tokens"], _count_words),
    "counts": Step(["lexicon"], _count_contexts),
    "lists": Step(["counts"], _apply_lists),
    "bias": Step(["counts", "lists"], _measure_bias),
    "terms": Step(["lexicon", "lists"], _find_terms),
    "verdicts": Step(["counts", "terms"], _judge_phrases),
    "embedding": Step(["counts", "terms"], _embed),
    "search": Step(["lexicon", "embedding"], _index_for_search),
}

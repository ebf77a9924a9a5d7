"""Bringing a run up to date with its corpus. All that the run holds is made again, and committed at once."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import fields, replace
from typing import Any

from addcomp_spark import progress
from addcomp_spark.bias.stage import store_bias
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS, SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.embeddings.recipes import BLENDED, OPTIONS, default_settings
from addcomp_spark.embeddings.stored import DEFAULT_NAME, embedding_names, stored_settings
from addcomp_spark.embeddings.train import store_embedding
from addcomp_spark.phrases.stored import FOUND
from addcomp_spark.pipeline import Job, take_steps
from addcomp_spark.search.stage import store_search
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms import stage as terms
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform


def take_or_update(store: RunStore, names: Sequence[str], job: Job, update: bool) -> dict[str, Any]:
    """As ``take_steps``. With ``update``, the corpus may have changed since the run was made."""
    if not (update and store.has(layout.TOKENS)):
        return take_steps(store, names, job)
    earlier = RunStore(store.root, deepcopy(store.manifest), store.engine)
    held = {"terms": layout.TERMS, "verdicts": FOUND}
    names = [*names, *(step for step, stage in held.items() if earlier.has(stage))]
    with store.transaction():
        results = take_steps(store, names, _with_settings_of(earlier, job))
        _renew_bias(store, earlier)
        _renew_embeddings(store, earlier)
        if earlier.has(layout.SEARCH) and not store.has(layout.SEARCH):
            store_search(store, earlier)
    if gone := _groups(earlier) - _groups(store):
        progress.log.warning("Cleared, since they were about the old corpus: %s", ", ".join(sorted(gone)))
    return results


def _with_settings_of(earlier: RunStore, job: Job) -> Job:
    """An option that is left at its default takes the run's value. A default threshold follows the corpus."""
    recorded, tokens = earlier.settings(layout.TOKENS), earlier.stats(layout.TOKENS)["tokens"]
    reading = {
        field.name: recorded[field.name]
        for field in fields(CorpusOptions)
        if getattr(job.reading, field.name) == field.default and field.name in recorded
    }
    job = replace(job, earlier=earlier, reading=replace(job.reading, **reading))
    if earlier.has(layout.LEXICON):
        counts = Counts(earlier)
        if job.min_count is None and counts.min_count != default_min_count(tokens):
            job = replace(job, min_count=counts.min_count)
        if job.window == DEFAULT_WINDOW:
            job = replace(job, window=counts.window)
        if counted := [kind for kind in KINDS if counts.has(kind)]:
            job = replace(job, kinds=counted if set(job.kinds) == set(KINDS) else [*{*counted, *job.kinds}])
    if earlier.has(layout.TERMS):
        options = dict(earlier.settings(layout.TERMS))
        if options["min_count"] == terms.default_min_count(tokens):
            del options["min_count"]
        job = replace(job, term_options=options)
    if DEFAULT_NAME in embedding_names(earlier):
        job = replace(job, embedding=_trainable_settings(earlier, DEFAULT_NAME))
    return job


def _renew_bias(store: RunStore, earlier: RunStore) -> None:
    counts = Counts(store)
    for name in earlier.stages(layout.BIAS):
        settings = earlier.settings(name)
        scheme = SCHEMES[settings["scheme"]]
        if not store.has(name) and counts.matrix(scheme.phrase).shape[0] > 1:
            store_bias(Vectors(counts, parse_transform(settings["transform"]), settings["normalize"]), scheme)


def _renew_embeddings(store: RunStore, earlier: RunStore) -> None:
    for name in embedding_names(earlier):
        if name not in embedding_names(store):
            settings = _trainable_settings(earlier, name)
            if settings["method"] == BLENDED:
                terms.store_terms(store)
            store_embedding(store, name, settings, earlier=earlier)


def _trainable_settings(earlier: RunStore, name: str) -> dict[str, Any]:
    """A method that can only be read gives way to the default one."""
    settings = stored_settings(earlier, name)
    return settings if settings["method"] in OPTIONS else default_settings() | {"dim": settings["dim"]}


def _groups(store: RunStore) -> set[str]:
    return {name.partition("/")[0] for name in store.manifest.stages}

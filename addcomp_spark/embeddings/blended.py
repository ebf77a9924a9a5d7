"""The default recipe: a trained core, and from it vectors for rarer words, terms and any spelling."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.summing import Cooccurrences, MatrixCounter
from addcomp_spark.embeddings.alignment import rotation_to
from addcomp_spark.embeddings.assembly import assemble
from addcomp_spark.embeddings.blending import context_weights, flatten
from addcomp_spark.embeddings.checkpoint import Checkpoint
from addcomp_spark.embeddings.context_map import ContextMap, Estimates
from addcomp_spark.embeddings.entries import Entries
from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.passage_sample import PassageSampler
from addcomp_spark.embeddings.retrieval import with_retrieval
from addcomp_spark.embeddings.stored import TERMS, Embedding
from addcomp_spark.embeddings.weighted import fit_words, word_vectors
from addcomp_spark.embeddings.weighted_counts import WeightedWindow
from addcomp_spark.engine.placement import COUNTING, MEASURING, choose_engine
from addcomp_spark.storage.location import Location
from addcomp_spark.vectors.sources import RowSource

# What is rare needs every context that it can get, so its window is so many times the run's.
_WIDER = 2
# As a float, and once more as a byte of the model.
_BYTES_PER_NUMBER = 5
# Tiling so many, beside Spark's idle workers, would be the job's peak of memory.
_MANY_CELLS = 30_000_000


def train_blended(task: Task) -> Factors:
    counts, entries = task.counts, Entries.of(task.counts, task.settings["dim"])
    require_memory(counts, len(entries.words) + len(entries.terms), task.settings["dim"])
    fitted, context_map, estimates, sample = _from_contexts(task, entries)
    model, weights = assemble(entries, estimates, run_rules(counts.store).rules, counts.tokens)
    del estimates
    machine.release_memory()
    reference = task.reference.data if task.reference else None
    model = with_retrieval(model, sample, task.settings["seed"], reference, task.has_only_grown)
    lexicon = len(counts.lexicon)
    # Words outside the core count for nothing as contexts.
    contexts = np.pad(context_map.matrix, [(0, lexicon - entries.core_size), (0, 0)])
    return Factors(
        {"word": model.vectors[:lexicon]},
        contexts,
        tables={TERMS: weights},
        model=model,
        checkpoint=fitted,
        project=lambda rows: ContextMap(contexts).estimate(rows).vectors,
    )


def project_blended(embedding: Embedding, counts: csr_array) -> np.ndarray:
    return ContextMap(embedding.contexts()).estimate(counts).vectors


def require_memory(counts: Counts, vectors: int, dim: int) -> None:
    """All else can be streamed, but the vectors of the words and terms are held at once."""
    uses_spark = choose_engine(counts.store.engine, COUNTING, counts.tokens) is counts.store.engine
    rest = machine.MIN_BYTES_WITH_SPARK if uses_spark else machine.MIN_BYTES
    what = f"An embedding of {vectors:,} words and terms"
    remedy = ", or run `addcomp embed` with a lower --dim" if rest < machine.memory() else ""
    machine.require_memory(rest + vectors * dim * _BYTES_PER_NUMBER, what, remedy)


def _from_contexts(task: Task, entries: Entries) -> tuple[Checkpoint, ContextMap, Estimates, pa.Array]:
    """The trained core, the map, an estimate for every word and then every term, and sample passages."""
    counts = task.counts
    window, shares = WeightedWindow.of(entries.core, counts.window), entries.core.counts / counts.tokens
    with counts.store.scratch() as folder:
        of_core, *others, sample = _count(counts, entries, window, folder)
        if of_core.cells > _MANY_CELLS:
            counts.store.engine.make_room()
        fitted = fit_words(window, of_core, task.settings, task.checkpoint)
        core = flatten(word_vectors(fitted, task.settings["dim"]), shares)
        if task.reference:  # All other vectors follow from the core's, and so turn with them.
            core = core @ rotation_to(task.reference.data, entries.core, core)
        context_map = ContextMap.fit(_core_counts(counts, len(core)), core, shares, context_weights(shares))
        engine = choose_engine(counts.store.engine, MEASURING, sum(matrix.cells for matrix in others))
        blocks = chain(
            [Estimates(core, np.zeros(len(core)))],
            chain.from_iterable(context_map.estimate_all(matrix, engine) for matrix in others),
        )
        rows = len(entries.words) + len(entries.terms)
        return fitted, context_map, Estimates.stacked(blocks, rows, core.shape[1]), sample


def _count(counts: Counts, entries: Entries, window: WeightedWindow, folder: Location) -> list[Any]:
    """In one read: the contexts of the core, of any rarer words and of any terms, and sample passages."""
    wanted: dict[str, Cooccurrences] = {"core": window}
    wide = _WIDER * counts.window
    if len(entries.rare):
        wanted["rare"] = Contexts.of_words(entries.rare, entries.core, wide)
    if len(entries.terms):
        occurrences = entries.terms["count"].to_numpy()
        wanted["terms"] = Contexts.of_phrases(
            entries.terms["term"].combine_chunks(), occurrences, entries.core, wide
        )
    for name in wanted:
        (folder / name).make_folder()
    counters = [MatrixCounter.into(folder / name, what) for name, what in wanted.items()]
    return scan(counts.store, [*counters, PassageSampler(counts.tokens)])


def _core_counts(counts: Counts, size: int) -> Iterator[csr_array]:
    """The corner of the run's word matrix in which targets and contexts are both of the core."""
    return RowSource(counts.matrix("word")).map(lambda rows, _: rows[:, :size], np.arange(size))

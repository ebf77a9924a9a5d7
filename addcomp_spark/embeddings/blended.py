"""The default recipe: a trained core, and from it vectors for rarer words, terms and any spelling."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.corpus.normalize import run_rules
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.summing import Cooccurrences, MatrixCounter
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.embeddings import blending
from addcomp_spark.embeddings.context_map import ContextMap, Estimates
from addcomp_spark.embeddings.entries import Entries
from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.spelling_fit import fit_spelling, spell_all
from addcomp_spark.embeddings.stored import TERMS, Embedding
from addcomp_spark.embeddings.weighted import fit_words
from addcomp_spark.embeddings.weighted_counts import WeightedWindow
from addcomp_spark.model.contents import Contents
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.storage.location import Location

# What is rare needs every context that it can get, so its window is so many times the run's.
_WIDER = 2
# An entry is offered as a neighbour from this share of the core's threshold on.
_NEIGHBOUR_SHARE = 0.15


@dataclass(frozen=True)
class Learnt:
    """What the corpus says of each entry, before any blending."""

    context_map: ContextMap
    words: Estimates
    terms: Estimates


def train_blended(task: Task) -> Factors:
    entries = Entries.of(task.counts, task.settings["dim"])
    with task.counts.store.scratch() as folder:
        learnt = _learn(task, entries, folder)
    model, weights = assemble(task, entries, learnt)
    lexicon = len(task.counts.lexicon)
    # Words outside the core count for nothing as contexts.
    contexts = np.pad(learnt.context_map.matrix, [(0, lexicon - entries.core_size), (0, 0)])
    targets = {"word": model.vectors[:lexicon]}
    if task.has_phrases:
        kind = task.scheme.phrase
        targets[kind] = np.vstack([ContextMap(contexts).estimate(rows).vectors for rows in task.rows([kind])])
    return Factors(targets, contexts, tables={TERMS: weights}, model=model)


def project_blended(embedding: Embedding, counts: csr_array) -> np.ndarray:
    return ContextMap(embedding.contexts()).estimate(counts).vectors


def _learn(task: Task, entries: Entries, folder: Location) -> Learnt:
    core, wide = entries.core, _WIDER * task.counts.window
    window = WeightedWindow.of(core, task.counts.window)
    wanted: dict[str, Cooccurrences] = {"core": window}
    if len(entries.rare):
        wanted["rare"] = Contexts.of_words(entries.rare, core, wide)
    if len(entries.terms):
        wanted["terms"] = Contexts.of_phrases(
            *entries.phrases(), entries.terms["count"].to_numpy(), core, wide
        )
    counted = _count(task, wanted, folder)

    shares = core.counts / task.counts.tokens
    vectors = blending.flatten(fit_words(window, counted["core"], task.settings), shares)
    context_map = ContextMap.fit(
        _core_counts(task, len(core)), vectors, shares, blending.context_weights(shares)
    )
    rare = context_map.estimate_all(_partitions(counted.get("rare")), len(entries.rare))
    words = Estimates(np.vstack([vectors, rare.vectors]), np.concatenate([np.zeros(len(core)), rare.noise]))
    return Learnt(
        context_map, words, context_map.estimate_all(_partitions(counted.get("terms")), len(entries.terms))
    )


def assemble(task: Task, entries: Entries, learnt: Learnt) -> tuple[Contents, pa.Table]:
    """The model, and the table that says how each term was blended."""
    words, terms = entries.words.words.to_pylist(), entries.terms
    spelling = fit_spelling(words, learnt.words.vectors)
    vectors = blending.blend_words(learnt.words, spell_all(spelling, words))
    weights = blending.text_weights(entries.words.counts / task.counts.tokens)
    blended = blending.blend_terms(
        learnt.terms, entries.parts(), terms["words"].to_numpy(), weights[:, None] * vectors
    )
    model = Contents(
        rules=run_rules(task.counts.store).rules,
        words=words,
        terms=entries.term_texts,
        gains=terms["gain"].to_numpy().astype(np.float32),
        counts=np.concatenate([entries.words.counts, terms["count"].to_numpy()]),
        weights=np.concatenate([weights, blended.text_weights]),
        vectors=QuantizedVectors.of(np.vstack([vectors, blended.vectors])),
        spelling=spelling,
        least_neighbour_count=max(1, round(_NEIGHBOUR_SHARE * default_min_count(task.counts.tokens))),
    )
    return model, blended.table.add_column(0, "term", terms["term"]).add_column(1, "count", terms["count"])


def _count(task: Task, wanted: dict[str, Cooccurrences], folder: Location) -> dict[str, StoredMatrix]:
    for name in wanted:
        (folder / name).make_folder()
    counters = [MatrixCounter.into(folder / name, what) for name, what in wanted.items()]
    return dict(zip(wanted, scan(task.counts.store, counters), strict=True))


def _core_counts(task: Task, size: int) -> Iterator[csr_array]:
    matrix = task.counts.matrix("word")
    return (matrix.read(part)[: size - part.first, :size] for part in matrix.parts if part.first < size)


def _partitions(matrix: StoredMatrix | None) -> Iterator[csr_array]:
    return (rows for _, rows in matrix.partitions()) if matrix else iter(())

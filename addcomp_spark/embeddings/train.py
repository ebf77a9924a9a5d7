"""Training an embedding from a counted run."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.alignment import aligned, load_reference, mean_cosine, resumed, space_id
from addcomp_spark.embeddings.blended import project_blended, train_blended
from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.glove import train_glove
from addcomp_spark.embeddings.loading import model_of
from addcomp_spark.embeddings.recipes import BLENDED, DEFAULT_DIM, WEIGHTED, Settings, choose_settings
from addcomp_spark.embeddings.sgns import train_sgns
from addcomp_spark.embeddings.stored import (
    BIAS,
    CHECKPOINT,
    DEFAULT_NAME,
    MODEL,
    ROTATION,
    Embedding,
    load_embedding,
    stage_name,
    stored_settings,
    to_matrix,
    write_tables,
)
from addcomp_spark.embeddings.svd import project_offset, project_svd, train_svd
from addcomp_spark.embeddings.tabulating import summarize_bias, tabulate
from addcomp_spark.errors import InputError, require_choice
from addcomp_spark.model.file import write_model
from addcomp_spark.model.lengths import to_unit
from addcomp_spark.model.model import Model
from addcomp_spark.model.privacy import without_identifiers
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import read_table
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.terms.stage import store_terms
from addcomp_spark.terms.stored import read_terms

_TRAINERS: dict[str, Callable[[Task], Factors]] = {
    "svd": train_svd,
    "glove": train_glove,
    "sgns": train_sgns,
    BLENDED: train_blended,
}
_PROJECTORS = {"svd": project_svd, WEIGHTED: project_offset, BLENDED: project_blended}


def embed(
    run: PathLike,
    name: str = DEFAULT_NAME,
    *,
    method: str | None = None,
    transform: str | None = None,
    scheme: str = "ordinary",
    dim: int = DEFAULT_DIM,
    seed: int = 0,
    epochs: int | None = None,
    exponent: float | None = None,
    power_iterations: int | None = None,
    oversample: int | None = None,
    align_to: PathLike | None = None,
    overwrite: bool = False,
    spark: Session = None,
) -> dict[str, Any]:
    """Store vectors for the run's words and phrases as ``name``, and return their settings and summary.

    ``method`` is ``blended``, ``svd``, ``glove`` or ``sgns``. Without one you get the
    default recipe, or the SVD if you give a ``transform``, the ``scheme`` nearfar or an option of the SVD:
    ``exponent``, ``power_iterations``, ``oversample``. The others take ``epochs`` (docs/embeddings.md).
    ``align_to`` names another run or a model's file, into whose space the vectors are turned.
    """
    options = {"exponent": exponent, "power_iterations": power_iterations, "oversample": oversample}
    settings = choose_settings(method, transform, scheme, dim, seed, epochs=epochs, **options)
    stage_name(name)  # Raises if it cannot be one.
    store = RunStore.open(run, spark)
    reference = None if align_to is None else load_reference(locate(align_to, spark), name, settings["dim"])
    if settings["method"] == BLENDED:
        store_terms(store)
    return store_embedding(store, name, settings, overwrite=overwrite, reference=reference)


def store_embedding(
    store: RunStore,
    name: str,
    settings: Settings,
    *,
    overwrite: bool = False,
    reference: Model | None = None,
    earlier: RunStore | None = None,
) -> dict[str, Any]:
    """The vectors are in the space of ``reference``, or else in that of their namesake in ``earlier``.

    The method ``blended`` takes the terms that the run has.
    """
    folder, task = stage_name(name), Task(Counts(store), settings, reference)
    is_stored = store.has(folder) and stored_settings(store, name) == settings
    recorded = store.settings(folder) if is_stored else settings
    if reference and not (is_stored and store.stats(folder)["space"] == reference.data.space):
        recorded = recorded | {"aligned_to": reference.data.space}
    else:
        overwrite = overwrite or is_stored
    if settings["method"] == BLENDED:
        # A model holds its own copy of the terms. So new terms do not clear it, but the next call renews it.
        recorded = recorded | {"terms_checksum": _terms_checksum(store)}
    if is_stored and (recorded != store.settings(folder) or "alignment" in store.stats(folder)):
        earlier = earlier or store

    def build(built: Location) -> Stats:
        return _build(resumed(task, earlier, name) if earlier and not reference else task, built)

    title = f"Embedding {name} ({settings['method']})"
    stage = Stage(folder, title, recorded, task.counts.stages(*task.kinds), invariants=["space"])
    return {"name": name, **settings, **store.ensure(stage, build, overwrite=overwrite)}


def retrain(store: RunStore, name: str | None, seed: int) -> Model:
    """A model with the settings of a stored embedding and another seed. It is not stored."""
    stored = load_embedding(store, name)
    require_choice("method to train", stored.settings["method"], _TRAINERS)
    task = _feasible(Task(Counts(store), stored.settings | {"seed": seed}))
    pieces = defaultdict(list)
    with progress.step(f"Retraining {stored.name} with seed {seed}"), _own_threads():
        factors = _TRAINERS[task.settings["method"]](task)
        for table, piece in tabulate(task, factors):
            pieces[table].append(piece)
    tables = {table: pa.concat_tables(own) for table, own in pieces.items()}
    return model_of(store, Embedding(stored.name, task.settings, tables.get), factors.model)


def project(embedding: Embedding, counts: csr_array) -> np.ndarray:
    """Vectors of length 1 for any rows of counts in the embedding's scheme, such as listed phrases."""
    vectors = to_unit(_PROJECTORS[embedding.settings["method"]](embedding, counts))[0]
    rotation = embedding.tables(ROTATION)
    return vectors if rotation is None else vectors @ to_matrix(rotation["vector"])


def _terms_checksum(store: RunStore) -> str:
    return hashlib.sha256("\n".join(read_terms(store)["term"].to_pylist()).encode()).hexdigest()[:16]


def _build(task: Task, folder: Location) -> Stats:
    task = _feasible(task)
    with _own_threads():
        factors = aligned(task, _TRAINERS[task.settings["method"]](task))
        tables = write_tables(folder, tabulate(task, factors))
    stats = {
        "dim": task.settings["dim"],
        "words": len(task.counts.lexicon),
        "phrases": len(task.counts.targets(task.scheme.phrase)) if task.has_phrases else 0,
        "bias": summarize_bias(read_table(folder / BIAS / layout.part(0))) if BIAS in tables else None,
        "tables": tables,
    }
    stats["space"] = task.reference.data.space if task.reference else space_id(factors.contexts)
    if factors.checkpoint:
        factors.checkpoint.write(folder / CHECKPOINT)
    if model := factors.model:
        model = without_identifiers(replace(model, space=stats["space"], min_count=task.counts.min_count))
        with (folder / MODEL).create() as stream:
            write_model(stream, model)
        stats |= {"rare_words": len(model.words) - model.lexicon_size, "terms": len(model.terms)}
        stats["stems"] = len(model.retrieval.vectors) if model.retrieval else 0
    if task.reference:
        embedding = Embedding("", task.settings, lambda table: read_table(folder / table / layout.part(0)))
        new = model_of(task.counts.store, embedding, model)
        stats["alignment"] = mean_cosine(task.counts.store, task.reference, new)
    return stats


def _own_threads() -> AbstractContextManager[object]:
    """Our own threads share the work. BLAS's would spin, and make results depend on their number."""
    return threadpool_limits(1, "blas")


def _feasible(task: Task) -> Task:
    """The same, with no more dimensions than the lexicon allows."""
    counts, dim = task.counts, task.settings["dim"]
    words = len(counts.lexicon)
    if words < 2 or not all(counts.matrix(kind).cells for kind in task.word_kinds):
        raise InputError(
            f"At --min-count {counts.min_count} no two words of the lexicon meet, so there is nothing to "
            "embed. Count again with a lower --min-count and --overwrite, or with a larger corpus."
        )
    if dim >= words:
        progress.log.warning(
            "The lexicon has %d words, so vectors get %d dimensions, not %d", words, words - 1, dim
        )
    dim = min(dim, words - 1)
    if task.reference and task.reference.dim != dim:
        progress.log.warning("The earlier vectors have another dimension, so these are in a new space")
        task = Task(counts, task.settings)
    return replace(task, settings=task.settings | {"dim": dim})

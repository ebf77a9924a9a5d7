"""Putting new vectors into the space of older ones, so that vectors which users have stored stay valid.

Training fixes vectors only up to a rotation. The one that fits the older vectors best is the solution of the
orthogonal Procrustes problem (Schönemann 1966). It changes no cosine among the new vectors.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import xxhash
from scipy.linalg import orthogonal_procrustes

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.embeddings.checkpoint import Checkpoint
from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.stored import CHECKPOINT, ROTATION, embedding_names, stage_name, to_column
from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import read_model
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.model import Model
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

_MAX_ANCHORS = 50_000
# Two models are compared on up to so many passages of about a paragraph, from a few of the token blocks.
_PASSAGES, _PASSAGE_TOKENS, _BLOCKS = 400, 60, 4


def space_id(vectors: np.ndarray) -> str:
    """A name for the space of vectors that were aligned to no others."""
    return xxhash.xxh3_64_hexdigest(np.ascontiguousarray(vectors).tobytes())


def load_reference(location: Location, name: str, dim: int) -> Model:
    """From a model's file, or from a run: its embedding of this name, or else its main one."""
    if (entry := location.stat()) and not entry.is_folder:
        with location.open() as stream:
            data = read_model(stream, str(location))
        model = Model(replace(data, space=data.space or space_id(data.vectors.codes)))
    else:
        store = RunStore.open(location)
        model = open_model(store, name if name in embedding_names(store) else None)
    if model.dim != dim:
        raise InputError(f"The vectors of {location} have {model.dim} dimensions. Pass that as --dim.")
    return model


def resumed(task: Task, earlier: RunStore, name: str) -> Task:
    """The task of renewing an embedding that ``earlier`` may hold: in its space, and from its checkpoint."""
    if name not in embedding_names(earlier):
        return task
    file = earlier.stored(f"{stage_name(name)}/{CHECKPOINT}")
    try:
        has_only_grown = _block_checksums(earlier) <= _block_checksums(task.counts.store)
        task = replace(task, reference=open_model(earlier, name), has_only_grown=has_only_grown)
        return replace(task, checkpoint=Checkpoint.read(file) if file.checksums else None)
    except InputError as damage:
        outcome = "are trained from the start" if task.reference else "are in a new space"
        progress.log.warning("The vectors %s. %s", outcome, damage)
        return task


def _block_checksums(store: RunStore) -> set[object]:
    return set(store.manifest.stages[layout.TOKENS].files.values())


def rotation_to(reference: ModelData, lexicon: Lexicon, *sides: np.ndarray) -> np.ndarray:
    """The one that brings the words' vectors nearest to the reference's, the frequent ones above all.

    The scheme nearfar has two ``sides``: a vector for each word as the first of a phrase, and as the second.
    """
    words = lexicon.words[:_MAX_ANCHORS].to_pylist()
    shared = np.array([index for index, word in enumerate(words) if word in reference.rows], int)
    if not len(shared):
        raise InputError("The vectors have no word in common with those that they are to be aligned to.")
    rows = np.array([reference.rows[words[index]] for index in shared])
    weights = np.sqrt(np.minimum(lexicon.counts[shared], reference.counts[rows]))
    olds = reference.sides if reference.sides and len(sides) == 2 else [reference.vectors] * len(sides)
    new = np.vstack([weights[:, None] * unit(vectors[shared]) for vectors in sides])
    rotation, _ = orthogonal_procrustes(new, np.vstack([vectors[rows] for vectors in olds]))
    return rotation.astype(np.float32)


def aligned(task: Task, factors: Factors) -> Factors:
    """In the space of the task's reference. The method ``blended`` turns its vectors as it makes them."""
    if not task.reference or factors.model:
        return factors
    sides = [factors.targets[kind] for kind in task.word_kinds]
    rotation = rotation_to(task.reference.data, task.counts.lexicon, *sides)
    targets = {kind: vectors @ rotation for kind, vectors in factors.targets.items()}
    if (project := factors.project) is None:
        return replace(factors, targets=targets, contexts=factors.contexts @ rotation)
    # The SVD's contexts must stay its singular vectors, so its rotation is stored beside them.
    tables = factors.tables | {ROTATION: pa.table({"vector": to_column(rotation)})}
    return replace(factors, targets=targets, tables=tables, project=lambda rows: project(rows) @ rotation)


def mean_cosine(store: RunStore, old: Model, new: Model) -> float | None:
    """Between the two models' vectors for the same passages of the run's corpus."""
    passages = _passages(store)
    if not (old.data.spelling and new.data.spelling):  # Such a model refuses a word that it lacks.
        passages = [[word for word in words if word in old and word in new] for words in passages]
    texts = [" ".join(words) for words in passages]
    first, second = old.encode_or_zeros(texts), new.encode_or_zeros(texts)
    cosines = np.sum(first * second, axis=1)[first.any(axis=1) & second.any(axis=1)]
    return float(cosines.mean()) if len(cosines) else None


def _passages(store: RunStore) -> list[list[str]]:
    blocks, passages = stored_blocks(store), []
    chosen = np.unique(np.linspace(0, len(blocks) - 1, _BLOCKS).astype(int))
    for block in (blocks[index].read() for index in chosen):
        for start in np.unique(np.linspace(0, len(block.tokens) - 1, _PASSAGES // len(chosen)).astype(int)):
            passages.append(block.words.take(block.tokens[start : start + _PASSAGE_TOKENS]).to_pylist())
    return passages

"""Vectors for character n-grams, such that those of a word add up to about the word's own."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import GRAM_LENGTHS, TRAINING_WORDS, Spelling, marked, stems
from addcomp_spark.vectors.stacking import spans

_MIN_WORDS_PER_GRAM = 2
_RIDGE = 0.5
# Stopping this early scores better than solving exactly: n-grams learn families of words, not single ones.
_STEPS = 2
# Each dimension is a regression of its own. Solving only so many together saves memory.
_DIMENSIONS_AT_ONCE = 10


def fit_spelling(words: pa.Array, vectors: np.ndarray) -> Spelling:
    """Ridge regression on the words, which come most frequent first and have the first of the ``vectors``."""
    grams, features = _with_own_grams(words[:TRAINING_WORDS])
    machine.release_memory()
    vectors = vectors[: features.shape[0]]
    solution = np.empty((len(grams), vectors.shape[1]), np.float32)

    def solve(some: slice) -> None:
        centred = vectors[:, some] - vectors[:, some].mean(axis=0)
        solution[:, some] = conjugate_gradients(features, centred, _RIDGE, _STEPS)

    thread_map(solve, spans(vectors.shape[1], _DIMENSIONS_AT_ONCE))
    return Spelling(grams.to_pylist(), QuantizedVectors.of(solution))


class Speller:
    """``Spelling.spell`` for very many words, but with zeros for one that has no known n-gram."""

    def __init__(self, spelling: Spelling) -> None:
        self._grams, self._vectors = pa.array(spelling.grams, pa.string()), spelling.vectors

    def spell(self, words: pa.Array) -> np.ndarray:
        owners, grams = _all_grams(words)
        features = _features(owners, grams, len(words), self._grams)
        used = np.flatnonzero(np.bincount(features.indices))  # Only these are widened from bytes to floats.
        return unit(features[:, used] @ self._vectors[used])


def stem_weights(rows: dict[str, int], first: int, trusted: int) -> csr_array:
    """Each word's weights for its stems among the first ``trusted``. Words before ``first`` have none."""
    weights, columns, starts = [], [], [0] * (first + 1)
    for word, own in islice(rows.items(), first, None):
        for row, weight in stems(word, rows, min(own, trusted)):
            columns.append(row)
            weights.append(weight)
        starts.append(len(columns))
    return csr_array(
        (np.array(weights, np.float32), np.array(columns, np.int32), starts), shape=(len(rows), trusted)
    )


def conjugate_gradients(x: csr_array, y: np.ndarray, ridge: float, steps: int) -> np.ndarray:
    """For each column of y, steps towards the b that minimises ‖xb − y‖² + ridge·‖b‖².

    They are preconditioned by the diagonal.
    """
    diagonal = x.power(2).sum(axis=0)[:, None] + np.float32(ridge)
    residual = x.T @ y
    solution, direction = np.zeros_like(residual), np.zeros_like(residual)
    last_sizes: np.ndarray = np.ones(y.shape[1])
    for _ in range(steps):
        scaled = residual / diagonal
        sizes = _column_dots(residual, scaled)
        direction = scaled + _ratios(sizes, last_sizes, y.dtype) * direction
        change = x.T @ (x @ direction) + ridge * direction
        lengths = _ratios(sizes, _column_dots(direction, change), y.dtype)
        solution += lengths * direction
        residual -= lengths * change
        last_sizes = sizes
    return solution


def _column_dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.sum(a * b, axis=0, dtype=np.float64))


def _ratios(above: np.ndarray, below: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """0 for a column that is solved already."""
    return np.divide(above, below, out=np.zeros(len(above), dtype), where=below > 0)


def _with_own_grams(words: pa.Array) -> tuple[pa.Array, csr_array]:
    """The n-grams that enough of the words have, the commonest first, and the words' features."""
    owners, grams = _all_grams(words)
    distinct = grams.unique()
    uses = np.bincount(_features(owners, grams, len(words), distinct).indices, minlength=len(distinct))
    common = distinct.take(np.argsort(-uses, kind="stable")[: np.count_nonzero(uses >= _MIN_WORDS_PER_GRAM)])
    return common, _features(owners, grams, len(words), common)


def _all_grams(words: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """``character_grams`` of all words in turn, with any repeats, and the position of each one's word."""
    texts = pa.array(map(marked, words.to_pylist()), pa.string())
    sizes = pc.utf8_length(texts).to_numpy()
    owners, grams = [], []
    for length in GRAM_LENGTHS:
        for end in range(length, sizes.max() + 1):
            owners.append(np.flatnonzero(sizes >= end))
            grams.append(pc.utf8_slice_codeunits(texts.take(owners[-1]), end - length, end))
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(owners)[order], pa.concat_arrays(grams).take(order)


def _features(owners: np.ndarray, grams: pa.Array, words: int, known: pa.Array) -> csr_array:
    """A row of length 1 for each word, which marks those of its n-grams that are known."""
    columns = pc.index_in(grams, known).fill_null(-1).to_numpy()
    cells = owners[columns >= 0], columns[columns >= 0]
    features = csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(words, len(known)))
    sizes = np.diff(features.indptr)
    features.data[:] = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    return features

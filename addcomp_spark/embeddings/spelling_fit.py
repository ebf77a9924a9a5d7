"""Vectors for character n-grams, such that those of a word add up to about the word's own."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling, character_grams, stems

# Rarer words are mostly names, whose spelling teaches little.
_TRAINING_WORDS = 80_000
_LEAST_WORDS_A_GRAM = 2
_RIDGE = 0.5
# Stopping this early scores better than solving exactly: n-grams learn families of words, not single ones.
_STEPS = 2


def fit_spelling(words: Sequence[str], vectors: np.ndarray) -> Spelling:
    """Ridge regression on the words, which come most frequent first."""
    words, vectors = words[:_TRAINING_WORDS], vectors[:_TRAINING_WORDS]
    uses = Counter(chain.from_iterable(map(character_grams, words)))
    grams = [gram for gram, count in uses.most_common() if count >= _LEAST_WORDS_A_GRAM]
    solution = conjugate_gradients(_features(words, grams), vectors - vectors.mean(axis=0), _RIDGE, _STEPS)
    return Spelling(grams, QuantizedVectors.of(solution))


def spell_all(spelling: Spelling, words: Sequence[str]) -> np.ndarray:
    """``spelling.vector`` of each word, but with zeros for one that has no known n-gram."""
    return unit(_features(words, spelling.grams) @ spelling.vectors[:])


def stem_weights(rows: dict[str, int], first: int, trusted: int) -> csr_array:
    """For each word from row ``first`` on, the weights of its stems, which are more frequent than it is."""
    weights, columns, starts = [], [], [0]
    for word, own in islice(rows.items(), first, None):
        for row, weight in stems(word, rows, min(own, trusted)):
            columns.append(row)
            weights.append(weight)
        starts.append(len(columns))
    return csr_array(
        (np.array(weights, np.float32), np.array(columns, np.int32), starts),
        shape=(len(starts) - 1, len(rows)),
    )


def conjugate_gradients(x: csr_array, y: np.ndarray, ridge: float, steps: int) -> np.ndarray:
    """Steps towards the b that minimises ‖xb − y‖² + ridge·‖b‖², preconditioned by the diagonal."""
    transposed = x.T.tocsr()
    diagonal = (transposed * transposed).sum(axis=1)[:, None] + np.float32(ridge)
    residual = transposed @ y
    solution, direction, last_size = np.zeros_like(residual), np.zeros_like(residual), 1.0
    for _ in range(steps):
        scaled = residual / diagonal
        if (size := np.vdot(residual, scaled)) == 0:
            break
        direction = scaled + size / last_size * direction
        change = transposed @ (x @ direction) + ridge * direction
        length = size / np.vdot(direction, change)
        solution += length * direction
        residual -= length * change
        last_size = size
    return solution


def _features(words: Sequence[str], grams: list[str]) -> csr_array:
    """A row of length 1 for each word, which marks its n-grams."""
    ids = {gram: id_ for id_, gram in enumerate(grams)}
    columns, starts = [], [0]
    for word in words:
        columns += [ids[gram] for gram in character_grams(word) if gram in ids]
        starts.append(len(columns))
    sizes = np.diff(starts)
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    return csr_array(
        (values, np.array(columns, np.int32), np.array(starts, np.int32)), shape=(len(words), len(grams))
    )

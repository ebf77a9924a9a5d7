"""Weighing a vector from contexts, which is noisy, against one from parts or letters, which is biased.

The constants were tuned on the development sets of docs/embeddings.md.
"""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.embeddings.context_map import BLOCK_ROWS, Estimates
from addcomp_spark.model.lengths import to_unit, unit
from addcomp_spark.vectors.stacking import row_blocks

# Each direction is scaled by its variance to minus this power, where ½ would whiten the vectors.
_FLATTENING = 0.45
# One with less than this share of the mean variance is mostly noise, and is stretched no further.
_MIN_VARIANCE = 0.5
# A word that makes up this share of the corpus has half the weight of a rare one as a context.
_FREQUENT = 1e-4
# Even a word with no noise takes the rest from its spelling, which draws its relatives closer.
_MAX_OWN_WEIGHT = 0.7
# The squared error of a vector from contexts that no count cures, since the map is only linear.
_MAP_ERROR = 0.5


def context_weights(shares: np.ndarray) -> np.ndarray:
    """The smooth inverse frequency of Arora, Liang and Ma (2017)."""
    return _FREQUENT / (_FREQUENT + shares)


def text_weights(shares: np.ndarray) -> np.ndarray:
    return np.sqrt(context_weights(shares)).astype(np.float32)


def flatten(vectors: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Unit vectors, centred, and shrunk along the few directions that would otherwise rule every cosine."""
    weights = np.sqrt(shares) / np.sqrt(shares).sum()
    centred = unit(vectors) - weights @ unit(vectors)
    variances, axes = np.linalg.eigh(centred.T @ (weights[:, None] * centred))
    relative = np.maximum(variances / max(variances.mean(), 1e-12), _MIN_VARIANCE)
    return unit(centred @ ((axes * relative**-_FLATTENING) @ axes.T))


def blend_words(own: Estimates, spelt: np.ndarray) -> np.ndarray:
    # Some weight is left at any noise, for a word whose spelling says nothing.
    weights = _MAX_OWN_WEIGHT * np.maximum(1 - own.noise, 0.1)
    return _blend(own.vectors, spelt, weights)


def blend_terms(own: Estimates, text_weights: np.ndarray, parts: csr_array, lengths: np.ndarray) -> pa.Table:
    """Overwrite the terms' vectors and text weights, which follow those of the words.

    ``parts`` marks, for each term, the words and shorter terms that make it up. In a text it counts for as
    much as they would together. The result has the bias, the noise and the weight of each term's own vector.
    """
    words = len(text_weights) - len(lengths)
    squared_bias, weights = np.zeros(len(lengths)), np.zeros(len(lengths))
    for length in np.unique(lengths):
        for ids in row_blocks(np.flatnonzero(lengths == length), BLOCK_ROWS):
            composed, sizes = to_unit((parts[ids] * text_weights).tocsr() @ own.vectors)
            natural, noise = own.vectors[words + ids], own.noise[words + ids]
            squared_bias[ids] = np.maximum(np.square(natural - composed).sum(axis=1) - noise, 0)
            weights[ids] = own_weight(squared_bias[ids], noise)
            own.vectors[words + ids] = _blend(natural, composed, weights[ids])
            text_weights[words + ids] = sizes
    return pa.table({"bias": np.sqrt(squared_bias), "noise": np.sqrt(own.noise[words:]), "weight": weights})


def own_weight(squared_bias: np.ndarray, squared_noise: np.ndarray) -> np.ndarray:
    """The w for which w·own + (1 − w)·composed has the least squared error, given independent errors."""
    return squared_bias / (squared_bias + squared_noise + _MAP_ERROR)


def _blend(own: np.ndarray, other: np.ndarray, weights: np.ndarray) -> np.ndarray:
    blended = own - other
    blended *= weights[:, None].astype(np.float32)
    blended += other
    return unit(blended)

"""Vectors for targets that were not trained: a linear map from their natural vectors, learnt on the words.

It is the à la carte embedding of Khodak et al. (2018), on ln(p + 1/n) in place of raw counts.
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.embeddings.svd import RowTransform
from addcomp_spark.embeddings.tiles import Tiles
from addcomp_spark.model.lengths import to_unit

_TRANSFORM = "ln"


def fit_projection(word_counts: Iterable[csr_array], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The projection and the offset with which ``fold_in`` best finds the words' directions."""
    units = to_unit(vectors)[0]
    transformed = RowTransform(_TRANSFORM, np.zeros(len(units)))
    basis = units - units.mean(axis=0)
    sums, features = np.zeros(len(units)), []
    for rows in word_counts:
        parts = Tiles.of(transformed.parts(rows))
        sums += parts.sums()[1]
        features.append(parts.times(basis))
    offset = sums / len(units)
    mixing = np.linalg.lstsq(np.vstack(features) - offset @ basis, units, rcond=1e-5)[0]
    return (basis @ mixing).astype(np.float32), offset


def fold_in(counts: csr_array, projection: np.ndarray, offset: np.ndarray) -> np.ndarray:
    return RowTransform(_TRANSFORM, offset).times(counts, projection)

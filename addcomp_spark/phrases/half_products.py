"""The inner products of a phrase's natural and composed vectors in two halves of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.phrases.estimates import Products
from addcomp_spark.vectors.gram import COMPOSED, NATURAL, GramMeasure, products_of
from addcomp_spark.vectors.join import Sums, Triples, join
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.products import entries
from addcomp_spark.vectors.sources import RowSource

_GRAM = GramMeasure(samples=2)
# Six rows are read: the phrase, s and t, each in two halves. These make n_A, n_B, c_A and c_B of them.
_FOUR_VECTORS = np.kron([NATURAL, COMPOSED], np.eye(2))
_DIFFERENCES = np.kron([NATURAL - COMPOSED], np.eye(2))


def half_products(
    sources: Sequence[RowSource], triples: Triples, words: np.ndarray, space: Space, engine: Engine
) -> Products:
    """The last source has the phrases. ``words`` has each triple's own words, filled up with -1."""
    size = len(triples)
    products = Products(np.empty((size, 4, 4)), np.empty(size), np.empty(size), np.empty(size, bool))
    centroid = space.scale * (space.offset - space.offset.mean() * space.is_centred)
    for batch in progress.in_turn(triples.batches()):
        sums = join(sources[-1], sources, triples.take(batch), _HalvesMeasure(words[batch], centroid), engine)
        own = np.hstack([sums["phrase_own"], sums["part_own"]])
        first, second = (space.scale * _DIFFERENCES @ own).swapaxes(0, 1)
        products.whole[batch] = whole = products_of(_FOUR_VECTORS, sums, space)
        products.at_own_words[batch] = np.sum(first * second, axis=1)
        along_centroid = space.scale * sums["phrase_centroid"].sum(axis=1)
        products.squared_norm[batch] = whole[:, 0, 1] - along_centroid + centroid @ centroid
        products.is_in_both[batch] = np.hstack([sums["phrase_cells"], sums["part_cells"]]).all(axis=1)
    return products


@dataclass(frozen=True)
class _HalvesMeasure:
    """The Gram matrix, and each vector's number of cells and its entries for the phrase's own words."""

    words: np.ndarray
    centroid: np.ndarray

    def of_parts(self, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        rows = _GRAM.rows_of(indices.s, indices.t)
        return _GRAM.of_parts(parts, indices, chosen) | self._details("part", parts, rows, chosen)

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        rows = _GRAM.rows_of(indices.phrase)
        sums = _GRAM.of_phrases(phrases, parts, indices, chosen)
        sums["phrase_centroid"] = (phrases @ self.centroid)[rows]
        return sums | self._details("phrase", phrases, rows, chosen)

    def _details(self, name: str, vectors: csr_array, rows: np.ndarray, chosen: np.ndarray) -> Sums:
        return {
            f"{name}_cells": np.diff(vectors.indptr)[rows],
            f"{name}_own": entries(vectors, rows[:, :, None], self.words[chosen, None, :]),
        }

"""The inner products of a phrase's natural and composed vectors in two halves of the corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import progress
from addcomp_spark.counting.halves import Halves
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.phrases.estimates import Products
from addcomp_spark.vectors.gram import COMPOSED, NATURAL, GramMeasure, products_of
from addcomp_spark.vectors.join import Sums, Triples, join
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.products import entries
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.stored import natural_rows
from addcomp_spark.vectors.transforms import Transform

_GRAM = GramMeasure(samples=2)
# Six rows are read: the phrase, s and t, each in two halves. These make n_A, n_B, c_A and c_B of them.
_FOUR_VECTORS = np.kron([NATURAL, COMPOSED], np.eye(2))
_DIFFERENCES = np.kron([NATURAL - COMPOSED], np.eye(2))
# Anything less is rounding error, since the mean norm is 1.
_LEAST_SQUARE = 1e-9


@dataclass(frozen=True)
class HalfVectors:
    phrases: Halves
    parts: Sequence[Halves]
    transform: Transform
    space: Space
    engine: Engine = DRIVER

    def within_first(self) -> HalfVectors:
        parts = [part.within_first() for part in self.parts]
        return HalfVectors(self.phrases.within_first(), parts, self.transform, self.space, self.engine)

    def products(self, triples: Triples, own_columns: np.ndarray) -> Products:
        """``own_columns`` are where each triple's words stand as contexts, filled up with -1."""
        size = len(triples)
        products = Products(np.empty((size, 4, 4)), np.empty(size), np.empty(size, bool))
        parts = [self._rows(part) for part in self.parts]
        for batch in progress.in_turn(triples.batches()):
            measure = _HalvesMeasure(own_columns[batch])
            sums = join(self._rows(self.phrases), parts, triples.take(batch), measure, self.engine)
            own = np.hstack([sums["phrase_own"], sums["part_own"]])
            first, second = (self.space.scale * _DIFFERENCES @ own).swapaxes(0, 1)
            products.whole[batch] = products_of(_FOUR_VECTORS, sums, self.space)
            products.at_own_words[batch] = np.sum(first * second, axis=1)
            products.is_in_both[batch] = np.hstack([sums["phrase_cells"], sums["part_cells"]]).all(axis=1)
        return products

    def denoised_norms(self, products: Products, frequent: int) -> np.ndarray:
        """√((n_A − b_A) · (n_B − b_B)), given the products of all phrases. NaN if there is only noise.

        b is the centroid of the first ``frequent`` phrases.
        """
        source, scale = self._rows(self.phrases).keeping(), self.space.scale
        totals = source.map(
            lambda rows, ids: np.tile(np.eye(2), len(ids)) @ rows, np.arange(frequent), self.engine
        )
        centroids = scale * np.asarray(sum(totals)) / frequent
        if self.space.is_centred:
            centroids -= centroids.mean(axis=1, keepdims=True)
        dots = scale * np.vstack(list(source.map(lambda rows, _: rows @ centroids.T, None, self.engine)))
        squares = products.whole[:, 0, 1] - dots[::2, 1] - dots[1::2, 0] + centroids[0] @ centroids[1]
        return np.sqrt(np.where(products.is_in_both & (squares > _LEAST_SQUARE), squares, np.nan))

    def _rows(self, halves: Halves) -> RowSource:
        return natural_rows(halves, self.transform)


@dataclass(frozen=True)
class _HalvesMeasure:
    """The Gram matrix, and each vector's number of cells and its entries for the phrase's own words."""

    own_columns: np.ndarray

    def of_parts(self, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        rows = _GRAM.rows_of(places.s, places.t)
        return _GRAM.of_parts(parts, places, chosen) | self._details("part", parts, rows, chosen)

    def of_phrases(self, phrases: csr_array, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        rows = _GRAM.rows_of(places.phrase)
        return _GRAM.of_phrases(phrases, parts, places, chosen) | self._details(
            "phrase", phrases, rows, chosen
        )

    def _details(self, name: str, vectors: csr_array, rows: np.ndarray, chosen: np.ndarray) -> Sums:
        return {
            f"{name}_cells": np.diff(vectors.indptr)[rows],
            f"{name}_own": entries(vectors, rows[:, :, None], self.own_columns[chosen, None, :]),
        }


def own_columns(words: np.ndarray, lexicon_size: int, labels: int = 1) -> np.ndarray:
    """Where each row of lexicon ids stands among the contexts. A repeated or unknown word gets -1."""
    words = np.sort(words, axis=1).astype(np.int64)
    words[:, 1:][words[:, 1:] == words[:, :-1]] = -1
    return np.hstack([np.where(words < 0, -1, words + label * lexicon_size) for label in range(labels)])

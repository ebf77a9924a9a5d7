"""Scores by words and by vectors, with a row for each query. A document scores by its best passage."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.stemmed import bags, burstiness, idf, merged
from addcomp_spark.search.index import MAX_COUNT, STRETCHES, SearchIndex
from addcomp_spark.search.queries import ParsedQuery

_K1, _B = 1.5, 0.75
_PROXIMITY_PASSAGES, _PROXIMITY_WEIGHT = 30, 0.35
_PAIRS_OF_STRETCHES = 0b11 << np.arange(STRETCHES - 1, dtype=np.uint32)


class WordScores:
    """BM25 (Robertson and Zaragoza 2009), as Lucene has it."""

    def __init__(self, queries: Sequence[ParsedQuery], index: SearchIndex) -> None:
        self._index = index
        typed = np.array([form.stem for form in chain.from_iterable(query.forms for query in queries)], int)
        self._stems, columns = np.unique(typed, return_inverse=True)
        self._queries = bags(columns, [len(query.forms) for query in queries], len(self._stems))
        self._postings = index.postings(self._stems)
        self._counts = self._postings.astype(np.float32)
        self._counts.data[:] = self._postings.data & MAX_COUNT
        self._idf = idf(np.diff(self._counts.indptr), len(index.owners))
        self._burstiness = burstiness(self._counts.sum(axis=1), np.diff(self._counts.indptr))

    def weights(self) -> dict[str, float]:
        """Of each stem."""
        weights = self._idf * self._burstiness
        return dict(zip(self._index.stems.take(self._stems).to_pylist(), weights.tolist(), strict=True))

    @cached_property
    def of_passages(self) -> np.ndarray:
        return ((self._queries * self._burstiness).tocsr() @ self._passage_weights).toarray()

    def of_documents(self, *, plain: bool = False) -> np.ndarray:
        """The mean of the best passage's score and the whole document's, plus proximity.

        ``plain`` leaves out burstiness.
        """
        best = (self._queries @ self._passage_weights).toarray() if plain else self.of_passages
        best = best_passages(best, self._index)
        if len(self._index.documents) < len(self._index.owners):
            best = (best + self.of_whole_documents(plain=plain)) / 2
        return best + _PROXIMITY_WEIGHT * self._proximity

    def of_whole_documents(self, *, plain: bool) -> np.ndarray:
        queries = self._queries if plain else (self._queries * self._burstiness).tocsr()
        return (queries @ self._document_weights).toarray()

    @cached_property
    def _proximity(self) -> np.ndarray:
        """For the best passages' documents: the highest sum of idf in two stretches next to each other."""
        postings, owners = self._postings, self._index.owners
        keys = np.repeat(np.arange(postings.shape[0]) * len(owners), np.diff(postings.indptr))
        keys += postings.indices
        self._queries.sum_duplicates()
        of_queries = np.split(self._queries.indices.astype(np.int64), self._queries.indptr[1:-1])
        proximity = np.zeros((len(of_queries), len(self._index.documents)), np.float32)
        for own, stems, scores in zip(proximity, of_queries, self.of_passages, strict=True):
            best = highest(scores, _PROXIMITY_PASSAGES)
            wanted = stems * len(owners) + best[:, None]
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            stretches = postings.data[found] // (MAX_COUNT + 1) * (keys[found] == wanted)
            is_held = stretches[:, None, :] & _PAIRS_OF_STRETCHES[:, None] > 0
            np.maximum.at(own, owners[best], (is_held @ self._idf[stems]).max(axis=1))
        return proximity

    @cached_property
    def _passage_weights(self) -> csr_array:
        return bm25_weights(self._counts, self._index.passages["lengths"])

    @cached_property
    def _document_weights(self) -> csr_array:
        index = self._index
        lengths = np.bincount(index.owners, index.passages["lengths"])
        return bm25_weights(merged(self._counts, index.owners, len(lengths)), lengths)


def bm25_weights(counts: csr_array, lengths: np.ndarray) -> csr_array:
    """From the counts of stems (rows) in texts (columns) of these lengths."""
    holders = np.diff(counts.indptr)
    damping = (_K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))).astype(np.float32)
    weights = np.repeat(idf(holders, len(lengths)), holders) * counts.data
    weights /= counts.data + damping[counts.indices]
    return csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def cosines(vectors: np.ndarray, index: SearchIndex) -> np.ndarray:
    """With each passage."""
    return index.vectors.products(vectors, np.arange(len(index.owners)))


def best_passages(scores: np.ndarray, index: SearchIndex) -> np.ndarray:
    """From a column for each passage to one for each document."""
    best = np.full((len(scores), len(index.documents)), -np.inf, np.float32)
    for of_documents, of_passages in zip(best, scores, strict=True):
        np.maximum.at(of_documents, index.owners, of_passages)
    return best


def highest(scores: np.ndarray, top: int) -> np.ndarray:
    """The indices of the highest scores above -inf. Of equal scores, the earlier comes first."""
    threshold = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    found = np.flatnonzero((scores >= threshold) & (scores > -np.inf))
    return found[np.argsort(-scores[found], kind="stable")[:top]]

"""Scores by words: BM25 (Robertson and Zaragoza 2009) as Lucene has it, with burstiness and proximity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.stemmed import bags, burstiness, idf, merged, numbered
from addcomp_spark.search.index import MAX_COUNT, STRETCHES, SearchIndex
from addcomp_spark.search.postings import Postings
from addcomp_spark.search.queries import ParsedQuery
from addcomp_spark.search.scoring import best_passages, highest

_K1, _B = 1.5, 0.75
PROXIMITY_PASSAGES, PROXIMITY_WEIGHT = 30, 0.35
# A term that so large a share of the texts hold is quicker to add as a dense row.
DENSE_SHARE = 1 / 8


class QueryTerms:
    """The terms of some queries. The work on a term serves all the queries."""

    def __init__(self, queries: Sequence[ParsedQuery], index: SearchIndex) -> None:
        self.index = index
        # A query's terms keep their order, so its sums depend on no other query and no numbering of stems.
        counted = [Counter(query.terms) for query in queries]
        terms, columns = numbered(chain.from_iterable(counted))
        # A row for each query, and a column for each term.
        self.queries = bags(columns, list(map(len, counted)), len(terms))
        self.queries.data[:] = list(chain.from_iterable(own.values() for own in counted))
        self.postings = Postings(terms, index)
        self._of_stems = np.array(_weights(self.postings.matrix))
        self.idf, self.burstiness = self._of_stems[:, self.postings.rows]

    def stem_weights(self) -> dict[str, float]:
        stems = self.index.stems.take(self.postings.stems)
        return dict(zip(stems.to_pylist(), self._of_stems.prod(axis=0).tolist(), strict=True))

    @cached_property
    def in_passages(self) -> _Bm25:
        return _Bm25(self.postings.counts, self.postings.of_equivalents, self.index.passages["lengths"])

    @cached_property
    def in_documents(self) -> _Bm25:
        owners = self.index.owners
        lengths = np.bincount(owners, self.index.passages["lengths"])
        own = merged(self.postings.counts, owners, len(lengths))
        more = merged(self.postings.of_equivalents, owners, len(lengths))
        return _Bm25(own, more, lengths)


class WordScores:
    """Each result has a row for each of the chosen queries. ``plain`` leaves out burstiness."""

    def __init__(self, terms: QueryTerms, chosen: slice) -> None:
        self._terms, self._index = terms, terms.index
        self._plain = plain = terms.queries[chosen]
        weights = plain.data * terms.burstiness[plain.indices]
        self._bursty = csr_array((weights, plain.indices, plain.indptr), shape=plain.shape)

    @cached_property
    def of_passages(self) -> np.ndarray:
        return self._terms.in_passages.scores(self._bursty)

    def of_documents(self, *, plain: bool = False) -> np.ndarray:
        """The mean of the best passage's score and the whole document's, plus proximity."""
        of_passages = self._terms.in_passages.scores(self._plain) if plain else self.of_passages
        scores = best_passages(of_passages, self._index)
        if len(self._index.documents) < len(self._index.owners):
            scores += self.of_whole_documents(plain=plain)
            scores /= 2
        scores += self._proximity
        return scores

    def of_whole_documents(self, *, plain: bool) -> np.ndarray:
        return self._terms.in_documents.scores(self._plain if plain else self._bursty)

    @cached_property
    def _proximity(self) -> np.ndarray:
        """For the best passages' documents: by the highest sum of idf in two stretches next to each other."""
        queries, count = self._plain, self._plain.shape[0]
        best = np.sort([highest(scores, PROXIMITY_PASSAGES) for scores in self.of_passages])
        of_terms = best.repeat(np.diff(queries.indptr), axis=0)
        stretches = self._terms.postings.stretches(queries.indices, of_terms)
        pairs = (stretches | stretches >> 1).astype("<u2")
        is_held = np.unpackbits(pairs.view(np.uint8), axis=1, bitorder="little")
        weights = self._terms.idf[queries.indices]
        by_query = csr_array((weights, np.arange(queries.nnz), queries.indptr), shape=(count, queries.nnz))
        sums = (by_query @ is_held).reshape(count, -1, STRETCHES).max(axis=2)
        proximity = np.zeros((count, len(self._index.documents)), np.float32)
        cells = np.arange(count)[:, None], self._index.owners[best]
        np.maximum.at(proximity, cells, PROXIMITY_WEIGHT * sums)
        return proximity


class _Bm25:
    """The weights of terms (rows) in texts (columns). Equivalents add to the counts, and not to the idf."""

    def __init__(self, own: csr_array, of_equivalents: csr_array, lengths: np.ndarray) -> None:
        counts = own + of_equivalents
        holders = np.diff(counts.indptr)
        weights = np.repeat(idf(np.diff(own.indptr), len(lengths)), holders) * counts.data
        weights /= counts.data + damping(lengths)[counts.indices]
        matrix = csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)
        self._is_common = holders > DENSE_SHARE * len(lengths)
        self._common, self._rare = matrix[self._is_common].toarray(), matrix[~self._is_common]

    def scores(self, queries: csr_array) -> np.ndarray:
        scores = queries[:, self._is_common] @ self._common
        rare = queries[:, ~self._is_common]
        rows = self._rare[rare.indices]
        sizes = np.diff(rows.indptr)
        firsts = np.arange(0, scores.size, scores.shape[1]).repeat(np.diff(rare.indptr))
        np.add.at(scores.ravel(), firsts.repeat(sizes) + rows.indices, rare.data.repeat(sizes) * rows.data)
        return scores


def damping(lengths: np.ndarray) -> np.ndarray:
    """For each text, the count at which a term has half of its weight."""
    return (_K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))).astype(np.float32)


def _weights(postings: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The idf and the burstiness of each row. None is empty."""
    holders = np.diff(postings.indptr)
    occurrences = np.add.reduceat(postings.data & MAX_COUNT, postings.indptr[:-1], dtype=np.uint32)
    return idf(holders, postings.shape[1]), burstiness(occurrences, holders)

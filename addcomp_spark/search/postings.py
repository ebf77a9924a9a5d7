"""The counts of the terms of some queries in each passage."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.stemmed import bags, numbered
from addcomp_spark.search.index import MAX_COUNT, SearchIndex
from addcomp_spark.search.queries import Term


class Postings:
    """Those of all the stems that some terms need."""

    def __init__(self, terms: Sequence[Term], index: SearchIndex) -> None:
        self._terms = terms
        needed = chain.from_iterable(chain([term.stem], *term.equivalents) for term in terms)
        self.stems = np.unique(np.fromiter(needed, np.int64))
        self.matrix = index.postings(self.stems)
        self.rows = np.searchsorted(self.stems, [term.stem for term in terms])

    @cached_property
    def counts(self) -> csr_array:
        """For each term, those of its stem."""
        own = self.matrix[self.rows]
        return csr_array(((own.data & MAX_COUNT).astype(np.float32), own.indices, own.indptr), own.shape)

    @cached_property
    def of_equivalents(self) -> csr_array:
        """For each term, what the uses of its equivalents count for."""
        phrases, numbers = numbered(phrase for term in self._terms for phrase in term.equivalents)
        if not phrases:
            return csr_array((len(self.rows), self.matrix.shape[1]), dtype=np.float32)
        shares = bags(numbers, [len(term.equivalents) for term in self._terms], len(phrases))
        shares.data[:] = [term.share for term in self._terms for _ in term.equivalents]
        return shares @ self._of_phrases(phrases)

    def stretches(self, terms: np.ndarray, passages: np.ndarray) -> np.ndarray:
        """For each term and each passage in its row, a bit for each stretch that holds the term's stem."""
        return self._values(self.rows[terms, None], passages) // (MAX_COUNT + 1)

    def _of_phrases(self, phrases: list[tuple[int, ...]]) -> csr_array:
        """A passage holds a phrase if all its stems are in two stretches next to each other."""
        longest, holders = max(map(len, phrases)), np.diff(self.matrix.indptr)
        rows = np.searchsorted(self.stems, [(phrase * longest)[:longest] for phrase in phrases])
        found = self.matrix[rows[np.arange(len(rows)), holders[rows].argmin(axis=1)]].astype(np.float32)
        values = self._values(rows.T.repeat(np.diff(found.indptr), axis=1), found.indices)
        stretches = values // (MAX_COUNT + 1)
        is_together = np.bitwise_and.reduce(stretches | stretches >> 1) > 0
        found.data[:] = (values & MAX_COUNT).min(axis=0) * is_together
        found.eliminate_zeros()
        return found

    def _values(self, rows: np.ndarray, passages: np.ndarray) -> np.ndarray:
        """It is 0 where a row has no posting for the passage."""
        wanted = rows << 32 | passages
        found = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
        return self.matrix.data[found] * (self._keys[found] == wanted)

    @cached_property
    def _keys(self) -> np.ndarray:
        rows = np.arange(len(self.stems), dtype=np.int64) << 32
        return rows.repeat(np.diff(self.matrix.indptr)) | self.matrix.indices

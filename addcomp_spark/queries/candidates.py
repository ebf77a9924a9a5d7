"""What a query's answers are picked from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.embeddings.stored import Embedding
from addcomp_spark.model.pairs import nearest_pairs
from addcomp_spark.model.ranking import Neighbours, best
from addcomp_spark.queries.attested import attested_phrases
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class Candidates:
    """Those that every embedding has. Each search is given the query's vector and its words."""

    store: RunStore
    embedding: Embedding
    ids: dict[str, int]

    def words(self, query: np.ndarray, own: Sequence[str], top: int) -> Neighbours:
        return self.best_words(self.embedding.vectors @ query, own, top, "cosine")

    def best_words(self, scores: np.ndarray, left_out: Sequence[str], top: int, key: str) -> Neighbours:
        return _ranked(self.embedding.words, scores, self._known(left_out), top, key)

    def phrases(self, query: np.ndarray, own: Sequence[str], top: int) -> Neighbours:
        itself = [row for row in [self._phrase_row(own)] if row is not None]
        return _ranked(list(self._phrase_rows), self._attested[1] @ query, itself, top, "cosine")

    def pairs(self, query: np.ndarray, own: Sequence[str], top: int) -> Neighbours:
        embedding = self.embedding
        has_vectors = embedding.first.any(axis=1) & embedding.second.any(axis=1)
        ids = np.setdiff1d(np.flatnonzero(has_vectors), self._known(own))
        pairs, cosines = nearest_pairs(
            query, embedding.first, embedding.second, ids, top, ordered=embedding.is_ordered
        )
        texts = [f"{embedding.words[s]} {embedding.words[t]}" for s, t in pairs]
        return _ranked(texts, cosines, [], top, "cosine")

    def natural_vector(self, words: Sequence[str]) -> np.ndarray | None:
        row = self._phrase_row(words)
        return None if row is None else self._attested[1][row].copy()

    def _known(self, words: Sequence[str]) -> list[int]:
        return [self.ids[word] for word in words if word in self.ids]

    def _phrase_row(self, words: Sequence[str]) -> int | None:
        row = self._phrase_rows.get(" ".join(words))
        if row is None and not self.embedding.is_ordered:
            return self._phrase_rows.get(" ".join(reversed(words)))
        return row

    @cached_property
    def _attested(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        return attested_phrases(self.store, self.embedding)

    @cached_property
    def _phrase_rows(self) -> dict[str, int]:
        return {" ".join(pair): row for row, pair in enumerate(self._attested[0])}


def _ranked(texts: list[str], scores: np.ndarray, left_out: list[int], top: int, key: str) -> Neighbours:
    scores[left_out] = -np.inf
    return [{"text": texts[place], key: float(scores[place])} for place in best(scores, top)]

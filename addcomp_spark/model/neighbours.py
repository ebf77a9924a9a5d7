"""The words, terms or word pairs of a model that are nearest to vectors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.pairs import nearest_pairs
from addcomp_spark.model.ranking import Neighbours, analogy_scores, ranked

CANDIDATES = ("words", "terms", "phrases", "pairs")
# The cosines of so many queries are held at once.
_BATCH = 128

Words = Sequence[str]


@dataclass(frozen=True)
class NeighbourSearch:
    """Each query comes as its unit vector and its words. A query that was a vector has no words."""

    data: ModelData

    def similar(
        self, among: str | None, vectors: np.ndarray, words: list[list[str]], top: int
    ) -> list[Neighbours]:
        if among == "pairs":
            return [self._pairs(vector, own, top) for vector, own in zip(vectors, words, strict=True)]
        rows = self._candidates(among)
        is_left_out = _is_part if among == "words" else is_part_or_holds
        return [
            ranked(cosines, self._entry(rows), partial(is_left_out, own), top, "cosine")
            for cosines, own in zip(self._cosines(vectors, rows), words, strict=True)
        ]

    def analogy(self, vectors: np.ndarray, words: list[list[str]], objective: str, top: int) -> Neighbours:
        """Without a part of a, b or c, and without a term that holds all of a or b."""
        a, b, c = words
        rows = self._candidates("words" if len(b) == 1 else None)
        scores = analogy_scores(vectors, objective, partial(self.data.vectors.products, rows=rows))

        def is_left_out(entry: str) -> bool:
            return is_part_or_holds(a, entry) or is_part_or_holds(b, entry) or _is_part(c, entry)

        return ranked(scores, self._entry(rows), is_left_out, top, "score")

    def _candidates(self, among: str | None) -> np.ndarray:
        data = self.data
        if among == "words":
            return np.arange(data.lexicon_size)
        if among == "terms":
            require_terms(data)
            return data.offered[data.offered >= len(data.words)]
        return data.offered

    def _entry(self, rows: np.ndarray) -> Callable[[int], str]:
        return lambda index: self.data.entries[rows[index]]

    def _cosines(self, vectors: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
        for start in range(0, len(vectors), _BATCH):
            yield from self.data.vectors.products(vectors[start : start + _BATCH], rows)

    def _pairs(self, vector: np.ndarray, own: Words, top: int) -> Neighbours:
        data = self.data
        first, second = data.sides or (data.vectors[: data.lexicon_size],) * 2
        have_vectors = np.flatnonzero(first.any(axis=1) & second.any(axis=1))
        ids = np.setdiff1d(have_vectors, [data.rows[word] for word in own if word in data.rows])
        pairs, cosines = nearest_pairs(vector, first, second, ids, top, ordered=data.sides is not None)
        return [
            {"text": f"{data.words[s]} {data.words[t]}", "cosine": cosine}
            for (s, t), cosine in zip(pairs.tolist(), cosines.tolist(), strict=True)
        ]


def require_terms(data: ModelData) -> None:
    if not data.spelling:
        raise InputError(
            "This embedding has vectors for the lexicon alone, and none for terms or unknown words. "
            "Make one that has with `addcomp embed RUN --name blended --method blended`."
        )


def _is_part(query: Words, entry: str) -> bool:
    return f" {entry} " in f" {' '.join(query)} "


def is_part_or_holds(query: Words, entry: str) -> bool:
    """Either is near the query by construction."""
    return _is_part(query, entry) or f" {' '.join(query)} " in f" {entry} "

"""The words and terms that are nearest to texts or to vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from addcomp_spark.model.encoder import Encoder
from addcomp_spark.model.ranking import Neighbours, best

# The cosines of so many queries are held at once.
_BATCH = 128


@dataclass(frozen=True)
class Search:
    """A search among some of a model's entries."""

    encoder: Encoder
    rows: np.ndarray

    @staticmethod
    def of_common(encoder: Encoder, *, words: bool = True) -> Search:
        """Among the terms, and the words too, that are fit to offer."""
        rows = encoder.contents.offered
        return Search(encoder, rows if words else rows[rows >= len(encoder.contents.words)])

    def similar(self, vectors: np.ndarray, texts: Sequence[str], top: int) -> list[Neighbours]:
        """For each unit vector, and the text that it stands for, which is empty if it has none."""
        found = []
        for start in range(0, len(vectors), _BATCH):
            batch = slice(start, start + _BATCH)
            for cosines, text in zip(self.cosines(vectors[batch]), texts[batch], strict=True):
                found.append(self._ranked(cosines, top, "cosine", self._is_echo_of(text)))
        return found

    def answers(self, scores: np.ndarray, asked: Sequence[Sequence[str]], top: int) -> Neighbours:
        """An analogy's best, without a part of a, b or c, and without a term that holds all of a or b."""
        a, b, c = (f" {' '.join(words)} " for words in asked)

        def is_left_out(entry: str) -> bool:
            spaced = f" {entry} "
            return a in spaced or b in spaced or any(spaced in each for each in (a, b, c))

        return self._ranked(scores, top, "score", is_left_out)

    def cosines(self, vectors: np.ndarray) -> np.ndarray:
        return self.encoder.contents.vectors.products(vectors, self.rows)

    def _ranked(
        self, scores: np.ndarray, top: int, key: str, is_left_out: Callable[[str], bool]
    ) -> Neighbours:
        found: Iterator[dict[str, Any]] = (
            {"text": text, key: float(scores[place])}
            for place in _best_first(scores, top)
            if not is_left_out(text := self.encoder.contents.entries[self.rows[place]])
        )
        return list(islice(found, top))

    def _is_echo_of(self, text: str) -> Callable[[str], bool]:
        """Whether an entry is a part of the text, or holds all of it. Either is near it by construction."""
        query = f" {' '.join(self.encoder.pieces(text, composed=True))} "
        return lambda entry: f" {entry} " in query or query in f" {entry} "


def _best_first(scores: np.ndarray, expected: int) -> Iterator[int]:
    """All places, sorted only as far as they are asked for."""
    done = 0
    while done < len(scores):
        stop = 4 * (done + expected)
        yield from best(scores, stop)[done:].tolist()
        done = stop

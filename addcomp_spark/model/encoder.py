"""From any text to its vector: the weighted sum of its terms and words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.oov import OovEncoder
from addcomp_spark.model.segmenter import Segmenter


class Encoder:
    """It changes nothing but its caches, so threads may share it."""

    def __init__(self, contents: ModelData) -> None:
        self.contents = contents
        self._factors = contents.weights * contents.vectors.scales
        self._guesser = OovEncoder(contents)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.contents,)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.contents.rules, self.contents.term_gains)

    def pieces(self, text: str, *, composed: bool = False) -> list[str]:
        """The terms and words whose vectors are added, or if ``composed`` the words alone.

        ``a_b`` is the word of that spelling if there is one, and otherwise the phrase "a b".
        """
        cut = self.contents.rules.words if composed else self.segmenter.segment
        if "_" not in text:
            return cut(text)
        pieces = []
        for piece in cut(text):
            parts = [] if piece in self.contents.rows else cut(piece.replace("_", " "))
            pieces += parts if len(self.contents.rules.words(" ".join(parts))) > 1 else [piece]
        return pieces

    def encode(self, texts: Sequence[str], *, composed: bool = False) -> np.ndarray:
        sums = np.empty((len(texts), self.contents.vectors.dim), np.float32)
        for place, text in enumerate(texts):
            sums[place] = self.sum(self.pieces(text, composed=composed))
        return unit(sums)

    def sum(self, pieces: Sequence[str]) -> np.ndarray:
        rows: list[Any] = list(map(self.contents.rows.get, pieces))
        if None not in rows:
            return self.contents.vectors.sum(rows, self._factors)
        total = self.contents.vectors.sum([row for row in rows if row is not None], self._factors)
        for word in self.unknown(pieces):
            total += self._guesser.vector(word)
        return total

    def guessed(self, text: str) -> list[str]:
        return list(dict.fromkeys(self.unknown(self.pieces(text))))

    def unknown(self, pieces: Iterable[str]) -> list[str]:
        return [piece for piece in pieces if piece not in self.contents.rows]

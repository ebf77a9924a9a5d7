"""The bigrams that have natural vectors. A run stores them, and a model's file does not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.ranking import Neighbours, ranked


@dataclass(frozen=True, eq=False)
class BigramVectors:
    texts: list[str]
    vectors: np.ndarray
    is_ordered: bool  # If not, "s t" stands for "t s" too.

    def vector(self, words: Sequence[str]) -> np.ndarray:
        if (text := self._text(words)) is None:
            raise InputError(
                f"{' '.join(words)!r} has no natural vector: only bigrams that reach --min-count have, and "
                "listed ones under blended or svd. Leave out --natural."
            )
        return self.vectors[self._rows[text]].copy()

    def similar(self, vectors: np.ndarray, words: list[list[str]], top: int) -> list[Neighbours]:
        """Without each query's own bigram."""
        return [
            ranked(
                self.vectors @ vector, self.texts.__getitem__, {self._text(own)}.__contains__, top, "cosine"
            )
            for vector, own in zip(vectors, words, strict=True)
        ]

    def _text(self, words: Sequence[str]) -> str | None:
        orders = [words] if self.is_ordered else [words, words[::-1]]
        return next((text for text in map(" ".join, orders) if text in self._rows), None)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.texts)}


class BigramSource(Protocol):
    """What a run adds to its model."""

    @property
    def attested(self) -> BigramVectors: ...

    def examples(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each frequent bigram: its first word's vector, its second's, and its own."""

    def composition(self, name: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
        """The composition of this name, fitted to the bigrams."""

"""The two ways from a user's text to its vector. Both can be pickled, for Spark's executors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.composing import WordVectors, compose, word_factors
from addcomp_spark.model.encoder import Encoder
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.requests import require_text
from addcomp_spark.model.vocabulary import Vocabulary


@dataclass(frozen=True)
class LexiconTexts:
    """Averages the words, and refuses a text that has one outside the lexicon."""

    vocabulary: Vocabulary
    vectors: WordVectors

    def __contains__(self, text: str) -> bool:
        return self.vocabulary.find(text) is not None

    def words(self, text: str) -> list[str]:
        self.vocabulary.require(text)
        return self.vocabulary.words(text)

    def guessed(self, text: str) -> list[str]:
        return []

    def vector(self, text: str, composed: bool) -> np.ndarray:
        return compose(self.vectors, [self.vocabulary.require(text)])[0]

    def word_vectors(self, text: str) -> list[np.ndarray]:
        return word_factors(self.vectors, [self.vocabulary.require(text)])

    def cell(self, text: str, composed: bool) -> list[float] | None:
        ids = self.vocabulary.find(text)
        return None if ids is None else compose(self.vectors, [ids])[0].tolist()


@dataclass(frozen=True)
class ModelTexts:
    """Uses the terms' own vectors, and guesses unknown words. It refuses only a text with no word."""

    encoder: Encoder

    def __contains__(self, text: str) -> bool:
        words = self.encoder.pieces(require_text(text), composed=True)
        return bool(words) and not self.encoder.unknown(words)

    def words(self, text: str) -> list[str]:
        if not (words := self.encoder.pieces(require_text(text), composed=True)):
            raise InputError(f"{text!r} holds no word. Give a word or a phrase.")
        return words

    def guessed(self, text: str) -> list[str]:
        return self.encoder.guessed(require_text(text))

    def vector(self, text: str, composed: bool) -> np.ndarray:
        self.words(text)
        return self.encoder.encode([text], composed=composed)[0]

    def word_vectors(self, text: str) -> list[np.ndarray]:
        return [unit(self.encoder.sum([word]))[None] for word in self.words(text)]

    def cell(self, text: str, composed: bool) -> list[float] | None:
        vector = self.encoder.encode([text], composed=composed)[0]
        return vector.tolist() if vector.any() else None

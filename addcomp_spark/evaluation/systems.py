"""What can be scored: anything that encodes texts, and says which words it knows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.model.composing import WordVectors, compose
from addcomp_spark.model.vocabulary import Vocabulary, WordIds

# Gives a unit row for each text.
Encode = Callable[[Sequence[str]], np.ndarray]

# Against a thousand queries, a block's cosines then stay in the processor's cache.
_BLOCK_WORDS = 1024


class System(ABC):
    """It *covers* a text if its vocabulary has every word. By default it encodes no other text."""

    name: str
    vocabulary: Vocabulary

    @abstractmethod
    def vectors(self, phrases: Iterable[WordIds]) -> WordVectors:
        """Those of at least the words in these phrases."""

    @abstractmethod
    def cosines(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For one block of words after another: their ids, and a row of their cosines for each unit query."""

    def can_encode(self, texts: Sequence[str]) -> list[bool]:
        return [bool(self._word_ids(text)) for text in texts]

    def encoder(self, texts: Iterable[str]) -> Encode:
        """For any batch of these texts, all of which it can encode."""
        phrases = {text: self._word_ids(text) for text in texts}
        vectors = self.vectors(phrases.values())
        return lambda batch: compose(vectors, [phrases[text] for text in batch])

    def _word_ids(self, text: str) -> WordIds:
        return self.vocabulary.find(text) or ()


@dataclass
class DenseSystem(System):
    name: str
    vocabulary: Vocabulary
    alone: np.ndarray
    first: np.ndarray
    second: np.ndarray

    def vectors(self, phrases: Iterable[WordIds]) -> WordVectors:
        return WordVectors(self.alone, self.first, self.second)

    def cosines(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for start in range(0, len(self.alone), _BLOCK_WORDS):
            block = self.alone[start : start + _BLOCK_WORDS]
            yield np.arange(start, start + len(block)), queries @ block.T


class KnownWordsSystem(DenseSystem):
    """Passes over the words that it does not know, as gensim's mean vector does."""

    def _word_ids(self, text: str) -> WordIds:
        ids = self.vocabulary.ids
        return tuple(ids[word] for word in self.vocabulary.words(text) if word in ids)


@dataclass
class TextSystem(DenseSystem):
    """Has its own way to encode any text. A row of zeros means that it cannot."""

    encode: Encode

    def can_encode(self, texts: Sequence[str]) -> list[bool]:
        return [bool(row.any()) for row in self.encoder(texts)(texts)]

    def encoder(self, texts: Iterable[str]) -> Encode:
        # Data sets join the words of a phrase by "_".
        return lambda batch: self.encode([self._spaced(text) for text in batch])

    def _spaced(self, text: str) -> str:
        return text if text.lower() in self.vocabulary.ids else text.replace("_", " ")

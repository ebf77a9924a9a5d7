"""What is scored: a model under a name, or anything else that encodes texts and says which words it knows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from addcomp_spark.model.composing import Rows, WordVectors, compose
from addcomp_spark.model.model import Model
from addcomp_spark.model.vocabulary import Vocabulary, WordIds

# For one block of words after another: their ids, and a row of their cosines for each unit query.
Blocks = Iterator[tuple[np.ndarray, np.ndarray]]

# Against a thousand queries, a block's cosines then stay in the processor's cache.
BLOCK_WORDS = 1024


@dataclass(frozen=True)
class System:
    """It *covers* a text if its vocabulary has every word. It may be able to encode other texts too."""

    name: str
    vocabulary: Vocabulary
    vectors: WordVectors
    can_encode: Callable[[str], bool]
    encode: Callable[[Sequence[str]], np.ndarray]  # a unit row for each text that it can encode
    cosines: Callable[[np.ndarray], Blocks]

    @staticmethod
    def of_model(name: str, model: Model) -> System:
        """Its vocabulary is the run's lexicon, so that all methods cover the same items."""
        data = model.data
        lexicon = Vocabulary.of(data.words[: data.lexicon_size], data.rules.words)
        if not data.spelling:
            return System.averaging(name, lexicon, model.word_vectors, lexicon.find)

        def encode(texts: Sequence[str]) -> np.ndarray:
            # Data sets join the words of a phrase by "_".
            return model.encode(
                [text if text.lower() in lexicon.ids else text.replace("_", " ") for text in texts]
            )

        cosines = partial(_cosines, data.vectors, len(lexicon.ids))
        return System(
            name, lexicon, model.word_vectors, lambda text: bool(lexicon.words(text)), encode, cosines
        )

    @staticmethod
    def averaging(
        name: str, vocabulary: Vocabulary, vectors: WordVectors, word_ids: Callable[[str], WordIds | None]
    ) -> System:
        """A text is the average of its ``word_ids``."""

        def encode(texts: Sequence[str]) -> np.ndarray:
            return compose(vectors, [word_ids(text) or () for text in texts])

        cosines = partial(_cosines, vectors.alone, len(vocabulary.ids))
        return System(name, vocabulary, vectors, lambda text: bool(word_ids(text)), encode, cosines)


def _cosines(vectors: Rows, words: int, queries: np.ndarray) -> Blocks:
    for start in range(0, words, BLOCK_WORDS):
        ids = np.arange(start, min(start + BLOCK_WORDS, words))
        yield ids, queries @ vectors[ids].T

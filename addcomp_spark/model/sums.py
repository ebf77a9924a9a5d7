"""A text as the weighted sum of its terms, its words, and guesses for its unknown words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.oov import OovEncoder
from addcomp_spark.model.tokenizer import Tokenizer
from addcomp_spark.model.vocabulary import Vocabulary

_TEXTS_PER_BATCH = 512


class WeightedSums:
    """It changes nothing but its caches, so threads may share it."""

    def __init__(self, data: ModelData, vocabulary: Vocabulary) -> None:
        self._data, self._vocabulary = data, vocabulary
        self._factors = data.weights * data.vectors.scales
        self._oov = OovEncoder(data)
        self._tokenizer: Tokenizer | None = None

    def of_units(self, units: Sequence[str]) -> np.ndarray:
        rows = self._vocabulary.ids
        total = self._data.vectors.sum([rows[unit] for unit in units if unit in rows], self._factors)
        unknown = [unit for unit in units if unit not in rows]
        return sum(map(self._oov.vectors(unknown).__getitem__, unknown), total)

    def of_texts(self, texts: Sequence[str], *, with_terms: bool) -> np.ndarray:
        """A text's sum does not depend on the others in its batch."""
        sums = np.empty((len(texts), self._data.vectors.dim), np.float32)
        for start in range(0, len(texts), _TEXTS_PER_BATCH):
            batch = slice(start, start + _TEXTS_PER_BATCH)
            self._fill(sums[batch], texts[batch], with_terms)
        return sums

    def _fill(self, sums: np.ndarray, texts: Sequence[str], with_terms: bool) -> None:
        tokenizer, entries = self._tokenizer, len(self._data.entries)
        if tokenizer is None or tokenizer.is_full:
            tokenizer = self._tokenizer = Tokenizer(self._data, self._vocabulary)
        ids, owners = tokenizer.ids(texts, with_terms=with_terms)
        is_known = ids < entries
        rows, bounds = ids[is_known], np.searchsorted(owners[is_known], np.arange(len(texts) + 1))
        for text, (start, end) in enumerate(pairwise(bounds.tolist())):
            sums[text] = self._data.vectors.sum(rows[start:end], self._factors)
        unknown = [tokenizer.unknown[id_ - entries] for id_ in ids[~is_known].tolist()]
        guesses = self._oov.vectors(unknown)
        for text, word in zip(owners[~is_known].tolist(), unknown, strict=True):
            sums[text] += guesses[word]

"""All that a model holds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling
from addcomp_spark.model.whole_terms import whole_terms
from addcomp_spark.text.rules import Rules


@dataclass(frozen=True, eq=False)
class ModelData:
    """An *entry* is a word or a term. The words come first, by descending count, and then the terms."""

    rules: Rules
    words: list[str]
    terms: list[str]
    gains: np.ndarray  # for each term, what merging it is worth to the segmenter
    counts: np.ndarray  # for each entry
    weights: np.ndarray  # for each entry, what it counts for in a text. A guessed word counts for 1.
    vectors: QuantizedVectors  # for each entry, of length 1
    spelling: Spelling
    # Rarer entries have vectors, but too noisy to offer as neighbours or to guess other words from.
    trusted_count: int

    @cached_property
    def entries(self) -> list[str]:
        return self.words + self.terms

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.entries, range(len(self.entries)), strict=True))

    @cached_property
    def term_gains(self) -> dict[str, float]:
        return dict(zip(self.terms, self.gains.tolist(), strict=True))

    @cached_property
    def offered(self) -> np.ndarray:
        """The rows that may be neighbours: the trusted words, and the trusted terms that are whole units."""
        trusted = np.flatnonzero(self.counts >= self.trusted_count)
        words, terms = trusted[trusted < len(self.words)], trusted[trusted >= len(self.words)]
        whole = whole_terms(self.term_gains, {self.entries[row]: int(self.counts[row]) for row in terms})
        is_whole = np.array([self.entries[row] in whole for row in terms], bool)
        return np.concatenate([words, terms[is_whole]])

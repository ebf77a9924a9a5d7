"""The data that a model holds."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from addcomp_spark.model.lengths import to_unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.model.spelling import Spelling
from addcomp_spark.model.whole_terms import whole_terms
from addcomp_spark.text.identifiers import holds_identifier
from addcomp_spark.text.rules import Rules


@dataclass(frozen=True, eq=False)
class ModelData:
    """An *entry* is a word or a term. The words come first, by descending count, and then the terms."""

    rules: Rules
    words: list[str]
    terms: list[str]
    gains: np.ndarray  # for each term, what merging it is worth to the segmenter
    counts: np.ndarray  # for each entry
    weights: np.ndarray  # for each entry, its weight in a text
    vectors: QuantizedVectors  # for each entry, of length 1
    # The paper's methods have none, and so refuse unknown words.
    spelling: Spelling | None
    # Rarer entries have vectors, but too noisy to offer as neighbours or to guess other words from.
    trusted_count: int
    # The words with at least this count are the run's lexicon.
    min_count: int = 1
    # Near-far only: each word's vector as the first word of a phrase, and as the second.
    sides: tuple[np.ndarray, np.ndarray] | None = None
    # Vectors of two models can be compared if the models have the same space.
    space: str | None = None
    # The terms that are written with punctuation, as the segmenter takes them. Format 1 has none.
    written: dict[str, str] | None = None
    # For queries and documents. Only the method ``blended`` trains it.
    retrieval: RetrievalTable | None = None
    # A file holds ``is_offered``, which is slow to compute. Any change to the terms forgets it.
    stored_is_offered: np.ndarray | None = None

    @staticmethod
    def of_words(rules: Rules, words: list[str], counts: np.ndarray, vectors: np.ndarray) -> ModelData:
        """With no terms and equal weights, so that a text is the average of its words."""
        weights, exact = np.ones(len(words), np.float32), QuantizedVectors.exact(vectors)
        return ModelData(rules, words, [], np.empty(0, np.float32), counts, weights, exact, None, 1)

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
    def lexicon_size(self) -> int:
        return self.words_with_count(self.min_count)

    @cached_property
    def is_offered(self) -> np.ndarray:
        """For each term, whether it may be a neighbour: it is trusted, and is a whole unit."""
        if self.stored_is_offered is not None:
            return self.stored_is_offered
        counts = zip(self.terms, self.counts[len(self.words) :].tolist(), strict=True)
        whole = whole_terms(
            self.term_gains, {term: count for term, count in counts if count >= self.trusted_count}
        )
        return np.array([term in whole for term in self.terms], bool)

    @cached_property
    def offered(self) -> np.ndarray:
        """The rows that may be neighbours."""
        return np.flatnonzero(
            np.append(self.counts[: len(self.words)] >= self.trusted_count, self.is_offered)
        )

    def words_with_count(self, min_count: int) -> int:
        return int(np.count_nonzero(self.counts[: len(self.words)] >= min_count))

    def take(self, rows: np.ndarray) -> ModelData:
        """With only these entries, which are given in ascending order."""
        words, terms = rows[rows < len(self.words)], rows[rows >= len(self.words)] - len(self.words)
        return replace(
            self,
            words=[self.words[row] for row in words.tolist()],
            terms=[self.terms[row] for row in terms.tolist()],
            gains=self.gains[terms],
            counts=self.counts[rows],
            weights=self.weights[rows],
            vectors=self.vectors.take(rows),
            sides=self.sides and (self.sides[0][words], self.sides[1][words]),
            stored_is_offered=None,
        )

    def without(self, entries: Collection[str]) -> ModelData:
        if not entries:
            return self
        unwanted = set(entries)
        return self.take(np.flatnonzero([entry not in unwanted for entry in self.entries]))

    def with_terms(
        self, terms: Sequence[str], gains: np.ndarray, counts: np.ndarray, sums: np.ndarray
    ) -> ModelData:
        """With these terms added or replaced. ``sums`` has each one's vector times its weight in a text."""
        rest, (vectors, weights) = self.without(terms), to_unit(sums)
        added = replace(
            rest,
            terms=[*rest.terms, *terms],
            gains=np.append(rest.gains, gains).astype(np.float32),
            counts=np.append(rest.counts, counts),
            weights=np.append(rest.weights, weights).astype(np.float32),
            vectors=rest.vectors.extended(vectors),
            stored_is_offered=None,
        )
        return added.without(list(filter(holds_identifier, terms)))

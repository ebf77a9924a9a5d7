"""The natural vectors that an embedding has for a run's bigrams, and compositions fitted to them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.recipes import PROJECTING_METHODS
from addcomp_spark.embeddings.stored import PHRASES, Embedding, to_matrix
from addcomp_spark.errors import InputError, require_choice
from addcomp_spark.model.bigrams import BigramVectors
from addcomp_spark.model.data import ModelData
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import COMPOSITIONS, Compose


@dataclass(eq=False)
class RunBigrams:
    store: RunStore
    embedding: Embedding
    data: ModelData
    dropped: Collection[str]
    _fitted: dict[str, Compose] = field(default_factory=dict)

    @cached_property
    def attested(self) -> BigramVectors:
        """Λ and then the listed bigrams, without dropped terms and words that the model leaves out."""
        pairs, vectors = self._all
        texts, dropped = list(map(" ".join, pairs)), set(self.dropped)
        rows = [row for row in self._known_rows(pairs) if texts[row] not in dropped]
        return BigramVectors([texts[row] for row in rows], vectors[rows], self.data.sides is not None)

    def composition(self, name: str) -> Compose:
        if name not in self._fitted:
            require_choice("composition", name, [*COMPOSITIONS, "tensor"])
            self._fitted[name] = COMPOSITIONS[name].fitted(*self.examples())
        return self._fitted[name]

    def examples(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Listed bigrams are left out, so that listing one changes no result."""
        pairs, vectors = self._all
        rows = self._known_rows(pairs[: len(self.embedding.table(PHRASES))])
        s, t = (np.array([self.data.rows[pairs[row][side]] for row in rows], int) for side in (0, 1))
        first, second = self.data.sides or (self.data.vectors, self.data.vectors)
        return first[s], second[t], vectors[rows]

    def _known_rows(self, pairs: list[tuple[str, str]]) -> list[int]:
        known = self.data.rows
        return [row for row, (s, t) in enumerate(pairs) if s in known and t in known]

    @cached_property
    def _all(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        """An unordered bigram comes in its commoner order, if the run has counted that."""
        settings, table = self.embedding.settings, self.embedding.tables(PHRASES)
        if table is None:
            raise InputError(
                f"The embedding {self.embedding.name!r} has vectors for words only. Count the run's bigrams "
                "(see --kinds), and embed it again."
            )
        counts, kind = Counts(self.store), SCHEMES[settings["scheme"]].phrase
        targets, vectors = counts.targets(kind, listed=True), to_matrix(table["vector"])
        if len(targets) > len(vectors) and settings["method"] in PROJECTING_METHODS:
            from addcomp_spark.embeddings.train import project  # It is slow to load, and seldom needed.

            listed = counts.matrix(kind, listed=True).rows(np.arange(len(vectors), len(targets)))
            vectors = np.vstack([vectors, project(self.embedding, listed)])
        s, t = targets.s[: len(vectors)], targets.t[: len(vectors)]
        if kind == "unordered" and counts.has("ordered"):
            ordered = counts.targets("ordered", listed=True)
            known = np.append(ordered.counts, 0)  # An order that is no target has the id −1.
            is_reversed = known[ordered.find(t, s, ordered=True)] > known[ordered.find(s, t, ordered=True)]
            s, t = np.where(is_reversed, t, s), np.where(is_reversed, s, t)
        firsts, seconds = (counts.lexicon.words.take(ids).to_pylist() for ids in (s, t))
        return list(zip(firsts, seconds, strict=True)), vectors

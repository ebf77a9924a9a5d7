"""The second table of a model, whose sums are trained to bring a query near to its documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import alphabet_of, arbitrary_vectors, corrections
from addcomp_spark.text.stems import forms_of

# A form that has no row weighs as much as the median of so many of the last rows, which are the rarest.
_RARE_ROWS = 100


@dataclass(frozen=True, eq=False)
class RetrievalTable:
    """A row for each stem, the commonest first. A row's length is its weight."""

    forms: list[str]
    form_rows: np.ndarray  # for each form, the row of its stem
    vectors: QuantizedVectors
    # The share of the corpus that is as it was in training. It falls with each update that keeps the table.
    unchanged: float = 1.0

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.forms, self.form_rows.tolist(), strict=True))

    @cached_property
    def rare_weight(self) -> float:
        lengths = np.linalg.norm(self.vectors[-_RARE_ROWS:], axis=1)
        return float(np.median(lengths)) if lengths.any() else 1.0

    def encode(self, words: Sequence[str], *, corrects: bool = False) -> np.ndarray:
        """The unit sum over the text's stems. One that occurs n times counts 1 + ln n times."""
        forms = [form for word in words for form in forms_of(word)]
        find = self._corrected_key if corrects else self.key
        counts = Counter(map(find, forms))
        return unit((1 + np.log(list(counts.values()))) @ self.vectors_of(list(counts)))

    def key(self, form: str) -> int | str:
        """Its row, or itself if it has none."""
        return self.rows.get(form, form)

    def vectors_of(self, keys: Sequence[int | str]) -> np.ndarray:
        """A form without a row gets a direction of its own, and so matches only itself."""
        has_row = np.array([isinstance(key, int) for key in keys], bool)
        vectors = np.empty((len(keys), self.vectors.dim), np.float32)
        vectors[has_row] = self.vectors[np.array([key for key in keys if isinstance(key, int)], np.intp)]
        unknown = [key for key in keys if isinstance(key, str)]
        vectors[~has_row] = unit(arbitrary_vectors(unknown, self.vectors.dim)) * self.rare_weight
        return vectors

    def first(self, rows: int) -> RetrievalTable:
        """With only the commonest stems."""
        kept = np.flatnonzero(self.form_rows < rows)
        vectors = self.vectors.take(slice(rows))
        return RetrievalTable([self.forms[index] for index in kept], self.form_rows[kept], vectors)

    def _corrected_key(self, form: str) -> int | str:
        if form in self.rows:
            return self.rows[form]
        near = self.rows.keys() & corrections(form, self._alphabet)
        return min(map(self.rows.__getitem__, near)) if near else form

    @cached_property
    def _alphabet(self) -> set[str]:
        return alphabet_of(self.forms)

"""The natural vectors of a counted run, read one partition at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.kinds import Scheme
from addcomp_spark.counting.matrix import CountMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.targets import Targets
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.errors import InputError
from addcomp_spark.vectors.join import Triples
from addcomp_spark.vectors.natural import Space, pmi_offset, sparse_part
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.transforms import Transform

# A mean norm this far below the centroid's is rounding error: all of Λ has one and the same vector.
_LEAST_SPREAD = 1e-6


def natural_rows(
    counts: CountMatrix, transform: Transform, occurrences: np.ndarray | None = None
) -> RowSource:
    """The sparse parts of natural vectors. Pass each target's ``occurrences`` to normalise by them."""
    return RowSource(counts, partial(_sparse_part, transform, occurrences))


def _sparse_part(
    transform: Transform, occurrences: np.ndarray | None, rows: csr_array, ids: np.ndarray
) -> csr_array:
    return sparse_part(rows, transform, None if occurrences is None else occurrences[ids])


def bigram_triples(counts: Counts, scheme: Scheme, ids: np.ndarray, words: Targets) -> Triples:
    """Phrase ``ids[i]`` with the i-th two ``words``, for a join with the kinds ``scheme.parts``."""
    return Triples(ids, words.s, words.t + len(counts.lexicon) * scheme.parts.index(scheme.second))


@dataclass(frozen=True)
class Vectors:
    counts: Counts
    transform: Transform
    normalize: str = "contexts"

    def source(self, kind: str) -> RowSource:
        """The sparse parts of a kind's targets, listed ones too."""
        occurrences = None
        if self.normalize == "occurrences":
            occurrences = self.counts.targets(kind, listed=True).counts
        return natural_rows(self.counts.matrix(kind, listed=True), self.transform, occurrences)

    def partitions(self, kind: str) -> Iterator[tuple[slice, csr_array]]:
        return self.source(kind).map(lambda rows, ids: (slice(ids[0], ids[-1] + 1), rows))

    def rows(self, kind: str, ids: Sequence[int] | np.ndarray) -> csr_array:
        """The sparse parts of these targets."""
        return self.source(kind).read(np.asarray(ids, np.int64))

    def fit(self, scheme: Scheme, engine: Engine = DRIVER) -> tuple[Space, np.ndarray]:
        """b and c from two passes over Λ, and the norm of every phrase, listed ones too."""
        size, width = self.counts.matrix(scheme.phrase).shape
        if size < 2:
            raise self._too_few(scheme, f"has {size} {scheme.phrase} bigrams")
        phrases = self.source(scheme.phrase).keeping()
        centroid = sum(phrases.map(lambda rows, _: rows.sum(axis=0), np.arange(size), engine)) / size
        spaces = [Space(np.asarray(centroid), 1.0, is_centred=True)]
        if self.transform.name == "pmi":  # It takes its c from ln.
            spaces.append(Space(pmi_offset(self.counts.lexicon.counts, width), 1.0, is_centred=False))
        norms = np.hstack(
            list(phrases.map(lambda rows, _: [space.norms(rows) for space in spaces], None, engine))
        )
        mean_norm = norms[0, :size].mean()
        if not mean_norm > _LEAST_SPREAD * np.linalg.norm(centroid):
            raise self._too_few(scheme, f"has the same contexts for all its {scheme.phrase} bigrams")
        return replace(spaces[-1], scale=1 / mean_norm), norms[-1] / mean_norm

    def _too_few(self, scheme: Scheme, cause: str) -> InputError:
        return InputError(
            f"At --min-count {self.counts.min_count} the run {cause}, and {scheme.name} vectors need two "
            "that differ. Count again with a lower --min-count and --overwrite, or with a larger corpus."
        )

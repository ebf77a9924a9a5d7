"""The natural vectors of a counted run, read one partition at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.kinds import Scheme
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.targets import Targets
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.errors import InputError
from addcomp_spark.vectors.join import Triples
from addcomp_spark.vectors.natural import Space, pmi_offset
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.transforms import Transform

# A mean norm this far below the centroid's is rounding error: all of Λ has one and the same vector.
_MIN_SPREAD = 1e-6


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
        return RowSource(self.counts.matrix(kind, listed=True), self.transform, occurrences)

    def partitions(self, kind: str) -> Iterator[tuple[slice, csr_array]]:
        return self.source(kind).map(lambda rows, ids: (slice(ids[0], ids[-1] + 1), rows))

    def rows(self, kind: str, ids: Sequence[int] | np.ndarray) -> csr_array:
        """The sparse parts of these targets."""
        return self.source(kind).read(np.asarray(ids, np.int64))

    def fit(self, scheme: Scheme) -> tuple[Space, np.ndarray]:
        """b and c from two passes over Λ, and the norm of every phrase, listed ones too."""
        spaces = self.unscaled_spaces(scheme)
        blocks = self.source(scheme.phrase).map(lambda rows, _: [space.norms(rows) for space in spaces])
        norms = np.hstack(list(blocks))
        scale = self.scale(scheme, spaces[0], norms[0])
        return replace(spaces[-1], scale=scale), scale * norms[-1]

    def unscaled_spaces(self, scheme: Scheme, engine: Engine = DRIVER) -> list[Space]:
        """b, from one pass over Λ. The first space gives c and the last the vectors: they differ for PMI."""
        size, width = self.counts.matrix(scheme.phrase).shape
        if size < 2:
            raise self._too_few(scheme, f"has {size} {scheme.phrase} bigrams")
        sums = self.source(scheme.phrase).map(lambda rows, _: rows.sum(axis=0), np.arange(size), engine)
        spaces = [Space(np.asarray(sum(sums) / size), 1.0, is_centred=True)]
        if self.transform.name == "pmi":
            spaces.append(Space(pmi_offset(self.counts.lexicon.counts, width), 1.0, is_centred=False))
        return spaces

    def scale(self, scheme: Scheme, unscaled: Space, norms: np.ndarray) -> float:
        """c, from the phrases' norms in that space."""
        mean_norm = norms[: self.counts.matrix(scheme.phrase).shape[0]].mean()
        if not mean_norm > _MIN_SPREAD * np.linalg.norm(unscaled.offset):
            raise self._too_few(scheme, f"has the same contexts for all its {scheme.phrase} bigrams")
        return 1 / mean_norm

    def _too_few(self, scheme: Scheme, cause: str) -> InputError:
        return InputError(
            f"At --min-count {self.counts.min_count} the run {cause}, and {scheme.name} vectors need two "
            "that differ. Count again with a lower --min-count and --overwrite, or with a larger corpus."
        )

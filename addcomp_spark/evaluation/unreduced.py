"""Natural vectors as a system, with no dimension reduction and no dense matrix of the lexicon."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.bias.stage import load_space
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.errors import require_choice
from addcomp_spark.evaluation.systems import BLOCK_WORDS, Blocks, System
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.lengths import to_unit
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

# A sparse product is quickest when the dense factor's rows are short enough to stay in the cache.
_QUERIES_PER_PRODUCT = 64


class UnreducedVectors:
    """``choice`` is a transform, or a scheme and a transform such as ``nearfar:sqrt``.

    With Near-far contexts, a word on its own is the average of its left and right natural vectors.
    """

    def __init__(self, counts: Counts, choice: str) -> None:
        scheme, _, transform = choice.rpartition(":")
        self._scheme = SCHEMES[require_choice("scheme", scheme or "ordinary", SCHEMES)]
        self._natural = Vectors(counts, parse_transform(transform))
        self.needs = counts.stages(*self._scheme.kinds)
        self.name = f"unreduced {'nearfar:' * (scheme == 'nearfar')}{self._natural.transform.name}"

    @cached_property
    def _space(self) -> Space:
        return load_space(self._natural, self._scheme)

    def system(self, vocabulary: Vocabulary, texts: Iterable[str]) -> System:
        """It holds only the vectors of the words in these texts."""
        ids = np.unique(np.fromiter((id_ for text in texts for id_ in vocabulary.find(text) or ()), int))
        parts = self._sides(self._natural.rows(self._scheme.first, ids), ids)
        vectors = WordVectors(*(_UnitVectors(self._space, ids, side) for side in parts))
        return replace(
            System.averaging(self.name, vocabulary, vectors, vocabulary.find), cosines=self._cosines
        )

    def _cosines(self, queries: np.ndarray) -> Blocks:
        """Queries are sums of natural vectors, so they are centred if those are, and a drops out."""
        space, starts = self._space, range(0, len(queries), _QUERIES_PER_PRODUCT)
        factors = [np.ascontiguousarray(queries[start : start + _QUERIES_PER_PRODUCT].T) for start in starts]
        shifts = queries @ space.offset.astype(queries.dtype)
        for ids, parts in self._blocks():
            dots = np.hstack(thread_map(parts.astype(queries.dtype).dot, factors)) - shifts
            lengths = space.norms(parts) / space.scale
            yield ids, np.ascontiguousarray(dots.T / np.where(lengths > 0, lengths, 1), queries.dtype)

    def _blocks(self) -> Iterator[tuple[np.ndarray, csr_array]]:
        for span, first in self._natural.partitions(self._scheme.first):
            ids = np.arange(span.start, span.stop)
            parts = self._sides(first, ids)[0]
            for start in range(0, len(ids), BLOCK_WORDS):
                yield ids[start : start + BLOCK_WORDS], parts[start : start + BLOCK_WORDS]

    def _sides(self, first: csr_array, ids: np.ndarray) -> tuple[csr_array, csr_array, csr_array]:
        """The sparse parts of words alone, first and second."""
        if self._scheme.first == self._scheme.second:
            return first, first, first
        second = self._natural.rows(self._scheme.second, ids)
        return ADDITIVE.compose(first, second), first, second


@dataclass(frozen=True)
class _UnitVectors:
    space: Space
    ids: np.ndarray
    parts: csr_array

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        return to_unit(self.space.dense(self.parts[np.searchsorted(self.ids, ids)]))[0]

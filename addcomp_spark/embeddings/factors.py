"""What every method is given and what it returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.counting.kinds import KINDS, SCHEMES, Scheme
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.checkpoint import Checkpoint
from addcomp_spark.embeddings.recipes import Settings
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.model import Model


@dataclass(frozen=True)
class Task:
    counts: Counts
    settings: Settings
    # The model whose space the vectors are to be in, and where its training ended if it is the same run's.
    reference: Model | None = None
    checkpoint: Checkpoint | None = None
    # Whether the reference is this run's own, and all of its text is still there.
    has_only_grown: bool = False

    @property
    def scheme(self) -> Scheme:
        return SCHEMES[self.settings["scheme"]]

    @property
    def word_kinds(self) -> list[str]:
        return list(dict.fromkeys([self.scheme.first, self.scheme.second]))

    @property
    def has_phrases(self) -> bool:
        return self.counts.has(self.scheme.phrase) and self.counts.matrix(self.scheme.phrase).shape[0] > 0

    @property
    def kinds(self) -> list[str]:
        return [*self.word_kinds, *[self.scheme.phrase] * self.has_phrases]

    def rows(self, kinds: Sequence[str]) -> Iterator[csr_array]:
        """The counts of these kinds, one kind above the other, a partition at a time."""
        return (rows for kind in kinds for _, rows in self.counts.matrix(kind).partitions())

    def frequencies(self, kinds: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How often the target of each of those rows occurs, and the word of each column."""
        of_rows = np.concatenate([self.counts.targets(kind).counts for kind in kinds])
        return of_rows, np.tile(self.counts.lexicon.counts, len(KINDS[kinds[0]].labels))

    def split(self, stacked: np.ndarray, kinds: Sequence[str]) -> dict[str, np.ndarray]:
        """The rows of each kind."""
        ends = np.cumsum([self.counts.matrix(kind).shape[0] for kind in kinds])
        return dict(zip(kinds, np.split(stacked, ends[:-1]), strict=True))


@dataclass(frozen=True)
class Factors:
    """Vectors before they are scaled to length 1."""

    targets: dict[str, np.ndarray]  # by kind
    contexts: np.ndarray
    # More columns for the table of contexts, and more tables, by name.
    context_columns: dict[str, np.ndarray] = field(default_factory=dict)
    tables: dict[str, pa.Table] = field(default_factory=dict)
    model: ModelData | None = None
    checkpoint: Checkpoint | None = None
    # From rows of counts to their vectors. A method that has this leaves the phrases out of ``targets``.
    project: Callable[[csr_array], np.ndarray] | None = None

"""Counts in two halves of the corpus. Only the first is counted: the second is the rest of the whole."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting import kernels
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.counting.matrix import CountMatrix, Part, StoredMatrix
from addcomp_spark.counting.passages import FirstHalf, passage_tokens
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import CountedStage
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.jit import kernel
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage


@dataclass(frozen=True)
class Halves:
    """A matrix with two rows for each target: its counts in the first half, and in the second."""

    whole: CountMatrix
    first: CountMatrix

    @property
    def parts(self) -> Sequence[Part]:
        return self.whole.parts

    @property
    def shape(self) -> tuple[int, int]:
        return self.whole.shape

    @property
    def cells(self) -> int:
        """The most that the two halves have together."""
        return self.whole.cells + self.first.cells

    def cells_of(self, ids: np.ndarray) -> int:
        return self.whole.cells_of(ids) + self.first.cells_of(ids)

    def rows(self, ids: np.ndarray) -> csr_array:
        whole, width = self.whole.rows(ids), self.shape[1]
        halves = kernels.empty_rows(2 * len(ids), 2 * whole.nnz + 1)
        _split(as_rows(whole), as_rows(self.first.rows(ids)), np.zeros(width, np.int64), halves)
        return kernels.as_matrix(halves, width)


def in_first_half(contexts: Contexts, counts: Counts) -> Contexts:
    return replace(contexts, selection=FirstHalf(counts.lexicon, passage_tokens(counts.tokens)))


def word_half_stage(counts: Counts) -> CountedStage:
    """The contexts of the lexicon's words in the first half. It may share a scan with the whole's."""

    def counters(folder: Location) -> list[MatrixCounter]:
        contexts = Contexts.of_words(counts.lexicon, counts.lexicon, counts.window)
        return [in_first_half(contexts, counts).into(folder)]

    stage = Stage(layout.WORD_HALF, "Counting contexts", needs=[layout.LEXICON])
    return CountedStage(stage, counters, lambda _, matrices: matrices[0].stats())


def word_halves(counts: Counts) -> Halves | None:
    """None unless they are stored."""
    store = counts.store
    if not (counts.has("word") and store.has(layout.WORD_HALF)):
        return None
    parts = store.stats(layout.WORD_HALF)["parts"]
    first = StoredMatrix.from_stats(store.stored(layout.WORD_HALF), parts, len(counts.lexicon), False)
    return Halves(counts.matrix("word"), first)


@kernel
def _split(whole: SparseRows, first: SparseRows, in_half: np.ndarray, halves: SparseRows) -> None:
    (counts, columns, starts), (half_counts, half_columns, half_starts) = whole, halves
    first_counts, first_columns, first_starts = first
    end = np.uint64(0)
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(first_starts[row]), np.uint64(first_starts[row + 1])):
            in_half[np.uint32(first_columns[cell])] = first_counts[cell]
        for half in range(2):
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column = np.uint32(columns[cell])
                count = in_half[column]
                in_half[column] = 0 if half else counts[cell] - count
                # A zero is written and then overwritten, which is quicker than a branch round it.
                half_counts[end], half_columns[end] = count, column
                end += np.uint64(count > 0)
            half_starts[2 * row + half + 1] = end

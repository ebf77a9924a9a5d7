"""Counts in two halves of the corpus, and in the first half's own two halves.

Only the first half is counted, as two quarters. The second is what the whole has beyond them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting import kernels
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.matrix import Part, StoredMatrix
from addcomp_spark.counting.quarters import SEED, Quarter, passage_tokens
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import CountedStage
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.jit import kernel
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats

# The folders of quarters 0 and 2, so that the passages of a long document alternate between the halves.
FIRST_HALF = {0: "quarter=0", 2: "quarter=2"}


@dataclass(frozen=True)
class Halves:
    """Two disjoint halves of what ``whole`` counted or, without a whole, the two quarters themselves."""

    quarters: Sequence[StoredMatrix]
    whole: StoredMatrix | None = None

    @staticmethod
    def of_kind(counts: Counts, kind: str) -> Halves:
        whole, stages = (
            counts.matrix(kind, listed=True),
            [half.stage.name for half in half_stages(counts, kind)],
        )

        def quarter(name: str) -> StoredMatrix:
            parts = [
                replace(Part(**part), file=f"{stage}/{name}/{part['file']}")
                for stage in stages
                for part in counts.store.stats(stage)[name]
            ]
            return replace(whole, folder=counts.store.stored(), parts=parts)

        return Halves([quarter(name) for name in FIRST_HALF.values()], whole)

    def within_first(self) -> Halves:
        return Halves(self.quarters)

    @property
    def parts(self) -> Sequence[Part]:
        return (self.whole or self.quarters[0]).parts

    @property
    def shape(self) -> tuple[int, int]:
        return self.quarters[0].shape

    @property
    def cells(self) -> int:
        """The most that the two halves have together."""
        return sum(quarter.cells for quarter in self.quarters) + (self.whole.cells if self.whole else 0)

    def cells_of(self, ids: np.ndarray) -> int:
        """The same for some targets."""
        return sum(matrix.cells_of(ids) for matrix in (*self.quarters, self.whole) if matrix)

    def rows(self, ids: np.ndarray) -> csr_array:
        """Two rows for each target: its counts in the first half, and in the second."""
        first, second = (quarter.rows(ids) for quarter in self.quarters)
        if self.whole:
            return _in_halves(self.whole.rows(ids), first, second)
        in_turn = np.arange(2 * len(ids)).reshape(2, -1).T.ravel()
        return vstack([first, second], format="csr")[in_turn]


def _in_halves(whole: csr_array, first: csr_array, second: csr_array) -> csr_array:
    """For each row, the sum of the two quarters and then the rest of the whole."""
    height, width = whole.shape
    halves = kernels.empty_rows(2 * height, 2 * whole.nnz + 1)
    _split(as_rows(whole), as_rows(first), as_rows(second), np.zeros(width, np.int64), halves)
    return kernels.as_matrix(halves, width)


@kernel
def _split(
    whole: SparseRows, first: SparseRows, second: SparseRows, in_half: np.ndarray, halves: SparseRows
) -> None:
    (counts, columns, starts), (half_counts, half_columns, half_starts) = whole, halves
    end = np.uint64(0)
    for row in range(len(starts) - 1):
        for own_counts, own_columns, own_starts in first, second:
            for cell in range(np.uint64(own_starts[row]), np.uint64(own_starts[row + 1])):
                in_half[np.uint32(own_columns[cell])] += own_counts[cell]
        for half in range(2):
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column = np.uint32(columns[cell])
                count = in_half[column]
                in_half[column] = 0 if half else counts[cell] - count
                # A zero is written and then overwritten, which is quicker than a branch round it.
                half_counts[end], half_columns[end] = count, column
                end += np.uint64(count > 0)
            half_starts[2 * row + half + 1] = end


def quarter_counters(
    counts: Counts, contexts: Contexts, folder: Location, first_id: int = 0
) -> list[MatrixCounter]:
    """The counters whose matrices are the ``quarters`` of ``Halves``."""
    passage = passage_tokens(counts.tokens)
    return [
        replace(contexts, selection=Quarter(number, counts.lexicon, passage)).into(folder / name, first_id)
        for number, name in FIRST_HALF.items()
    ]


def half_stages(counts: Counts, kind: str) -> list[CountedStage]:
    """One for Λ, and one for each list. They may share a scan with the kind's own counts."""
    return [_half_stage(counts, kind, batch) for batch in range(len(_sources(counts, kind)))]


def _sources(counts: Counts, kind: str) -> list[str]:
    return [layout.counts(kind), *counts.listed_stages(kind)]


def _half_stage(counts: Counts, kind: str, batch: int) -> CountedStage:
    def counters(folder: Location) -> list[MatrixCounter]:
        batches = [layout.targets(kind), *counts.listed_stages(kind)]
        sizes = [counts.store.stats(name)["targets"] for name in batches]
        if batch and not sizes[batch]:  # A list of phrases that never occur.
            return []
        first = sum(sizes[:batch])
        targets = counts.targets(kind, listed=True).take(np.arange(first, first + sizes[batch]))
        contexts = Contexts.of_kind(KINDS[kind], counts.lexicon, targets, counts.window)
        return quarter_counters(counts, contexts, folder, first)

    def finish(_: Location, matrices: list[StoredMatrix]) -> Stats:
        parts = [matrix.stats()["parts"] for matrix in matrices] or [[], []]
        return dict(zip(FIRST_HALF.values(), parts, strict=True))

    source = _sources(counts, kind)[batch]
    stage = Stage(layout.halves(kind, batch), "Counting contexts", {"seed": SEED}, [source])
    return CountedStage(stage, counters, finish)

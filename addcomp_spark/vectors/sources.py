"""Stored counts as a source of rows, read a partition at a time on as many threads as memory allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.counting.matrix import CountMatrix
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER, ThreadEngine, map_ahead
from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.products import row_sums
from addcomp_spark.vectors.transforms import Transform

Item = TypeVar("Item")
Result = TypeVar("Result")

# While a partition is read and transformed, each of its cells is held in several forms.
_WORKING_BYTES_PER_CELL = 48
# What a cell takes once it is ready.
BYTES_PER_CELL = 12
# One partition is read so quickly that a task of its own would add much to the work.
_TASKS_PER_CORE = 2


def in_tasks(partitions: Sequence[Item], cores: int) -> list[Sequence[Item]]:
    """Runs of partitions, in order."""
    size = max(1, -(-len(partitions) // (_TASKS_PER_CORE * cores)))
    return [partitions[first : first + size] for first in range(0, len(partitions), size)]


@dataclass(frozen=True)
class RowSource:
    """It gives the counts, or with a ``transform`` the sparse parts of their natural vectors."""

    counts: CountMatrix
    transform: Transform | None = None
    # Each target's own count, if that is to normalise its row in place of the row's sum.
    occurrences: np.ndarray | None = None

    def __len__(self) -> int:
        return self.counts.shape[0]

    def read(self, ids: np.ndarray) -> csr_array:
        rows = self.counts.rows(ids)
        return self.prepare(rows, self.totals(rows, ids))

    def totals(self, rows: csr_array, ids: np.ndarray) -> np.ndarray:
        return row_sums(rows) if self.occurrences is None else self.occurrences[ids]

    def prepare(self, rows: csr_array, totals: np.ndarray) -> csr_array:
        """The rows may lack some columns, since their ``totals`` are given."""
        return rows if self.transform is None else sparse_part(rows, self.transform, totals)

    def map(
        self,
        work: Callable[[csr_array, np.ndarray], Result],
        ids: np.ndarray | None = None,
        engine: Engine = DRIVER,
    ) -> Iterator[Result]:
        """``work(rows, ids)`` by partition: all its targets, or those in the sorted ``ids``.

        Spark sends all the results at once, so those must be small.
        """
        wanted = np.arange(len(self)) if ids is None else ids
        batches = [held for part in self.counts.parts if len(held := part.among(wanted))]

        def read_and_work(held: np.ndarray) -> Result:
            return work(self.read(held), held)

        if isinstance(engine, ThreadEngine):
            return map_ahead(read_and_work, batches, self.threads())
        tasks = in_tasks(batches, engine.cores)
        return chain.from_iterable(engine.map(tasks, lambda own: list(map(read_and_work, own))))

    def threads(self) -> int:
        """How many partitions the driver may work on at once."""
        partition_bytes = self.counts.cells / len(self.counts.parts) * _WORKING_BYTES_PER_CELL
        affordable = machine.memory() * machine.WORKING_SHARE / max(partition_bytes, 1)
        return max(1, min(machine.cores(), int(affordable)))

"""Stored counts as a source of rows, read a partition at a time on as many threads as memory allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.counting.matrix import CountMatrix
from addcomp_spark.engine.ahead import map_ahead
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER, ThreadEngine

Result = TypeVar("Result")

# While a partition is read and transformed, each of its cells is held in several forms.
_WORKING_BYTES_PER_CELL = 48
# What a cell takes once it is ready.
BYTES_PER_CELL = 12


def _as_counted(rows: csr_array, ids: np.ndarray) -> csr_array:
    return rows


@dataclass(frozen=True)
class RowSource:
    counts: CountMatrix
    # From the counts of some targets, and their ids, to the rows that are wanted. It must pickle.
    prepare: Callable[[csr_array, np.ndarray], csr_array] = _as_counted
    # What has been read, by its ids, if it is to be kept.
    _kept: dict[bytes, csr_array] | None = None

    def __len__(self) -> int:
        return self.counts.shape[0]

    def read(self, ids: np.ndarray) -> csr_array:
        return self.prepare(self.counts.rows(ids), ids)

    def keeping(self) -> RowSource:
        """For several passes over whole partitions. Where memory allows, the driver reads each only once."""
        fits = self.counts.cells * BYTES_PER_CELL <= machine.memory_to_hold()
        return replace(self, _kept={} if fits else None)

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
        is_spread = not isinstance(engine, ThreadEngine)

        def read_and_work(held: np.ndarray) -> Result:
            if is_spread or self._kept is None:
                return work(self.read(held), held)
            if (key := held.tobytes()) not in self._kept:
                self._kept[key] = self.read(held)
            return work(self._kept[key], held)

        if is_spread:
            return iter(engine.map(batches, read_and_work))
        return map_ahead(read_and_work, batches, self._threads())

    def _threads(self) -> int:
        partition_bytes = self.counts.cells / len(self.counts.parts) * _WORKING_BYTES_PER_CELL
        affordable = machine.memory() * machine.WORKING_SHARE / max(partition_bytes, 1)
        return max(1, min(machine.cores(), int(affordable)))

"""A count matrix as Parquet files, each a partition of whole targets in (target, label, context) order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting.kinds import LABELS
from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.files import open_stored


@dataclass(frozen=True)
class Part:
    """One file, with the targets from ``first`` up to ``stop``."""

    file: str
    first: int
    stop: int
    cells: int

    def among(self, ids: np.ndarray) -> np.ndarray:
        """Those of the ids that this file holds."""
        return ids[(self.first <= ids) & (ids < self.stop)]


class CountMatrix(Protocol):
    """Counts that are read by target, a partition at a time."""

    @property
    def parts(self) -> Sequence[Part]: ...

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def cells(self) -> int: ...

    def cells_of(self, ids: np.ndarray) -> int: ...

    def rows(self, ids: np.ndarray) -> csr_array: ...


class MemoryMatrix:
    """A few rows, as one partition."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        self.shape, self.cells = counts.shape, counts.nnz
        self.parts = [Part("", 0, counts.shape[0], counts.nnz)]

    def cells_of(self, ids: np.ndarray) -> int:
        return self.rows(self.parts[0].among(ids)).nnz

    def rows(self, ids: np.ndarray) -> csr_array:
        return self._counts[ids]


@dataclass(frozen=True)
class StoredMatrix:
    """Picklable, so tasks can read partitions too. Every matrix that it returns is CSR with int64 counts."""

    folder: RunPath
    parts: Sequence[Part]
    words: int
    is_labelled: bool

    @staticmethod
    def from_stats(folder: RunPath, parts: Iterable[dict], words: int, is_labelled: bool) -> StoredMatrix:
        return StoredMatrix(folder, [Part(**part) for part in parts], words, is_labelled)

    def stats(self) -> dict[str, Any]:
        return {"cells": self.cells, "parts": [asdict(part) for part in self.parts]}

    @property
    def shape(self) -> tuple[int, int]:
        return self.parts[-1].stop, self.words * (len(LABELS) if self.is_labelled else 1)

    @property
    def cells(self) -> int:
        return sum(part.cells for part in self.parts)

    def partitions(self) -> Iterator[tuple[slice, csr_array]]:
        """Each partition in turn, with the ids of its rows."""
        for part in self.parts:
            yield slice(part.first, part.stop), self.read(part)

    def load(self) -> csr_array:
        return self.rows(np.arange(self.shape[0]))

    def rows(self, ids: Sequence[int] | np.ndarray) -> csr_array:
        """These targets, in this order. Only the row groups that hold them are read."""
        wanted, order = np.unique(np.asarray(ids, np.int64), return_inverse=True)
        found = []
        for part in self.parts:
            if len(inside := part.among(wanted)):
                found.append(_take(self.read(part, inside), inside - part.first))
        if not found:
            return csr_array((0, self.shape[1]), dtype=np.int64)
        return _take(found[0] if len(found) == 1 else vstack(found, format="csr"), order)

    def cells_of(self, ids: np.ndarray) -> int:
        """How many cells these targets have. It reads their ids alone, which is quick."""
        cells = 0
        for part in self.parts:
            if len(inside := part.among(ids)) == part.stop - part.first:
                cells += part.cells
            elif len(inside):
                with open_stored(self.folder / part.file) as parquet:
                    targets = parquet.read(["target"], use_threads=False)["target"].to_numpy()
                bounds = np.searchsorted(targets, np.array([inside, inside + 1], targets.dtype))
                cells += int(np.sum(bounds[1] - bounds[0]))
        return cells

    def read(self, part: Part, only: np.ndarray | None = None) -> csr_array:
        file = self.folder / part.file
        with open_stored(file, read_dictionary=["label"]) as parquet:
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            sizes = {number: group.num_rows for number, group in enumerate(groups) if _may_hold(group, only)}
            cells = sum(sizes.values())
            ids = np.arange(part.first, part.stop + 1, dtype=np.int32)
            counts, columns, starts = np.empty(cells, np.int64), np.empty(cells, np.int32), np.zeros_like(ids)
            # A row group at a time, so that only the result needs fresh memory.
            for number, size in sizes.items():
                table = parquet.read_row_group(number, self._fields, use_threads=False)
                own = slice(starts[-1], starts[-1] + size)
                counts[own], columns[own] = table["count"].to_numpy(), table["context"].to_numpy()
                if self.is_labelled and size:
                    self._add_labels(table["label"].combine_chunks(), columns[own])
                targets = table["target"].to_numpy()
                starts += np.searchsorted(targets, ids)
        return csr_array((counts, columns, starts), shape=(part.stop - part.first, self.shape[1]))

    @property
    def _fields(self) -> list[str]:
        return ["target", "context", "count", "label"] if self.is_labelled else ["target", "context", "count"]

    def _add_labels(self, labels: pa.DictionaryArray, columns: np.ndarray) -> None:
        """Each label has a run of columns, with one for every word."""
        for code, label in enumerate(labels.dictionary.to_pylist()):
            if first := LABELS.index(label) * self.words:
                columns += (labels.indices.to_numpy() == code) * np.int32(first)


def _take(rows: csr_array, indices: np.ndarray) -> csr_array:
    """``rows[indices]``, without a copy if that is all of them."""
    return rows if np.array_equal(indices, np.arange(rows.shape[0])) else rows[indices]


def _may_hold(group: pq.RowGroupMetaData, targets: np.ndarray | None) -> bool:
    if targets is None or not group.num_rows:
        return True
    known = group.column(0).statistics
    return bool(np.any((known.min <= targets) & (targets <= known.max)))

"""Writing a count matrix: each reducer writes one partition, and the driver commits them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from addcomp_spark.counting.kinds import LABELS
from addcomp_spark.counting.matrix import Part, StoredMatrix
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.location import Location

_ROW_GROUP_CELLS = 1 << 20
# Sorted contexts differ little from their neighbours, and a target's run needs no encoding to compress well.
# A dictionary would pack the counts a little closer, but takes twice as long to write.
_ENCODING: dict[str, Any] = {
    "use_dictionary": ["label"],
    "column_encoding": {"target": "PLAIN", "context": "DELTA_BINARY_PACKED", "count": "DELTA_BINARY_PACKED"},
    "write_batch_size": 1 << 16,
    "compression": "zstd",
    "write_statistics": ["target"],
    "store_schema": False,
    "write_page_checksum": True,
}


@dataclass(frozen=True)
class PartWriter:
    """Reducers ``write`` the partitions, and the driver then ``commit``s what they returned."""

    files: TaskFolder
    words: int
    is_labelled: bool
    first_id: int

    @staticmethod
    def into(folder: Location, words: int, is_labelled: bool, first_id: int = 0) -> PartWriter:
        return PartWriter(TaskFolder(folder), words, is_labelled, first_id)

    def write(self, first: int, rows: csr_array) -> Part:
        file, first = self.files.new_file(), self.first_id + first
        with file.create() as stream:
            pq.write_table(self._table(first, rows), stream, row_group_size=_ROW_GROUP_CELLS, **_ENCODING)
        return Part(file.name, first, first + rows.shape[0], rows.nnz)

    def commit(self, written: Sequence[Part], prefix: str = "part") -> StoredMatrix:
        parts = [replace(part, file=layout.part(part.first, prefix)) for part in written]
        self.files.commit((old.file, new.file) for old, new in zip(written, parts, strict=True))
        return StoredMatrix(self.files.folder, parts, self.words, self.is_labelled)

    def _table(self, first: int, rows: csr_array) -> pa.Table:
        targets = np.repeat(np.arange(first, first + rows.shape[0], dtype=np.int32), np.diff(rows.indptr))
        contexts = rows.indices.astype(np.int32, copy=False)
        if self.is_labelled:
            is_far = contexts >= self.words
            contexts = contexts - is_far * np.int32(self.words)
            labels = pa.DictionaryArray.from_arrays(is_far.view(np.int8), pa.array(LABELS), safe=False)
        else:
            labels = pa.nulls(rows.nnz, pa.string())
        table = pa.table([targets, contexts, labels, rows.data], layout.COUNTS_SCHEMA.names)
        # A column that cannot be null needs no definition levels, and is quicker to write and to read.
        return table.cast(pa.schema(field.with_nullable(field.name == "label") for field in table.schema))

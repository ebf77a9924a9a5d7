"""The documents, the index and the text of a run, kept in memory. Decoding them takes most of a look-up."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark import machine
from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.documents.block_index import BlockIndex
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents

_BYTES_PER_TOKEN = 10
_SHARE_OF_MEMORY = 0.5
_COLUMNS = "word_of_spelling", *(column.name for column in fields(TextBlock))


def cache_parts(documents: Documents) -> None:
    """As many as there is room for. On a cluster the tasks read for themselves."""
    room = 0 if documents.store.engine.is_cluster else _SHARE_OF_MEMORY * machine.memory()
    sizes = _BYTES_PER_TOKEN * np.cumsum([part.block.tokens for part in documents.parts])
    fitting = int(np.count_nonzero(sizes < room))
    documents.parts = [*documents.map(_cached, documents.parts[:fitting]), *documents.parts[fitting:]]


@dataclass(frozen=True)
class _CachedBlock(StoredBlock):
    columns: dict[str, Any] = field(compare=False)

    def _read_columns(self, names: Collection[str]) -> dict[str, Any]:
        return {name: column for name, column in self.columns.items() if name in names}


@dataclass(frozen=True)
class _CachedPart(IndexPart):
    whole_table: pa.Table
    block_index: BlockIndex

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return self.whole_table.select(columns or self.whole_table.column_names)

    def index(self) -> BlockIndex:
        return self.block_index


def _cached(part: IndexPart) -> IndexPart:
    # Copies, since views of the mapped files would hold them open.
    columns, index = deepcopy((part.block._read_columns(_COLUMNS), part.index()))
    columns["gap_ids"] = columns["gap_ids"].astype(np.min_scalar_type(len(columns["gaps"])))
    block = _CachedBlock(part.block.file, part.block.tokens, columns)
    return _CachedPart(block, part.documents, part.continued, part.table(), index)

"""The index and the tokens of a run, kept in memory. Decoding them takes most of a look-up's time."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from addcomp_spark import machine
from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.documents.block_index import BlockIndex
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents

_BYTES_PER_TOKEN = 8
_SHARE_OF_MEMORY = 0.5


def cache_parts(documents: Documents) -> None:
    """As many as there is room for. On a cluster the tasks read for themselves."""
    room = 0 if documents.store.engine.is_cluster else _SHARE_OF_MEMORY * machine.memory()
    parts = []
    for part in documents.parts:
        room -= _BYTES_PER_TOKEN * part.block.tokens
        block = _CachedBlock(part.block.file, part.block.tokens)
        parts.append(_CachedPart(block, part.documents, part.continued, part) if room > 0 else part)
    documents.parts = parts


@dataclass(frozen=True)
class _CachedBlock(StoredBlock):
    # A copy that is cut to some sections shares this.
    columns: dict[str, Any] = field(default_factory=dict, compare=False)

    def _read_columns(self, names: Collection[str]) -> dict[str, Any]:
        if "record_ids" in names:  # The text is read of only a few blocks at a time.
            return super()._read_columns(names)
        if not self.columns:
            self.columns.update(super()._read_columns(names))
        return dict(self.columns)


@dataclass(frozen=True)
class _CachedPart(IndexPart):
    stored: IndexPart

    def table(self, columns: list[str] | None = None) -> Any:
        return self.stored.table(columns)

    def index(self) -> BlockIndex:
        return self._index

    @cached_property
    def _index(self) -> BlockIndex:
        return self.stored.index()

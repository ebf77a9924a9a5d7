"""One block's part of the table of documents and of the index."""

from dataclasses import dataclass

import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.documents.block_index import BlockIndex
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.files import read_table


@dataclass(frozen=True)
class IndexPart:
    block: StoredBlock
    # The numbers of the documents that start in the block, and of earlier ones that go on in it.
    documents: range
    continued: list[int]

    def table(self, columns: list[str] | None = None) -> pa.Table:
        """A row for each of ``documents``."""
        raise NotImplementedError

    def index(self) -> BlockIndex:
        raise NotImplementedError


@dataclass(frozen=True)
class StoredIndexPart(IndexPart):
    table_file: Stored
    index_file: Stored

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return read_table(self.table_file, columns)

    def index(self) -> BlockIndex:
        return BlockIndex.read(self.index_file)

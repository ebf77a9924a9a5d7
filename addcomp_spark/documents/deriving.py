"""Deriving each block's part of the table of documents and of the index from the block itself."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock, stored_blocks
from addcomp_spark.corpus.fields import common_schema, conformed
from addcomp_spark.corpus.folders import common_folder, path_from
from addcomp_spark.corpus.formats.columns import first_named
from addcomp_spark.documents.block_index import BlockIndex
from addcomp_spark.documents.metadata import Metadata
from addcomp_spark.documents.numbering import Chunk, number_documents, short_fields, summarize
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.engine.placement import SEARCHING, choose_engine
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class DerivedIndexPart(IndexPart):
    chunks: list[Chunk]
    fields: pa.Schema
    folder: str  # The corpus's, which sources leave out.
    id_folder: str  # The same, as it was before any update.
    metadata: Metadata | None

    def table(self, columns: list[str] | None = None) -> pa.Table:
        table, _ = self.joined_table()
        return table.select(columns or table.column_names)

    def joined_table(self) -> tuple[pa.Table, int]:
        """The table, and how many of its rows the metadata has."""
        records, fields, tokens = self.block.read_records()
        for chunk in self.chunks:
            tokens[chunk.rows[-1]] += chunk.later_tokens
        rows = pa.array([row for chunk in self.chunks for row in chunk.new_rows], pa.int64())
        fields, files = conformed(fields.take(rows), self.fields), records["file"].take(rows)
        sources = pc.utf8_slice_codeunits(files, len(self.folder))
        if fields["id"].null_count:
            made = pa.array([id_ for chunk in self.chunks for id_ in self._ids(chunk)], pa.string())
            fields = fields.set_column(0, "id", pc.coalesce(fields["id"], made))
        matched = 0
        if self.metadata:
            found = self.metadata.rows_for(fields["id"], files)
            added = conformed(self.metadata.fields.take(found), self.fields)
            fields = pa.table(list(map(pc.coalesce, added.columns, fields.columns)), schema=self.fields)
            matched = len(found) - found.null_count
        return _with_source_and_tokens(fields, sources, pa.array(tokens).take(rows)), matched

    def index(self, block: TokenBlock | None = None) -> BlockIndex:
        """``block`` is this part's own, if it has been read already."""
        documents = np.concatenate(list(map(_documents_of_records, self.chunks)))
        return BlockIndex.of(block or self.block.read(), documents[self.block.read_record_ids()])

    def _ids(self, chunk: Chunk) -> list[str]:
        """For records that have none of their own."""
        file, first = path_from(self.id_folder, chunk.file), chunk.earlier_records + 1
        return [f"{file}:{number}" for number in range(first, first + len(chunk.new_rows))]


def derive_parts(store: RunStore, metadata_table: pa.Table | None = None) -> list[DerivedIndexPart]:
    blocks = stored_blocks(store)
    engine = choose_engine(store.engine, SEARCHING, sum(block.tokens for block in blocks))
    summaries = engine.map(blocks, summarize)
    chunks = [chunk for summary in summaries for chunk in summary.chunks]
    number_documents(chunks)
    files = sorted({chunk.file for chunk in chunks})
    fields, folder = short_fields(summaries), common_folder(files)
    folders = folder, store.stats(layout.TOKENS).get("id_folder", folder)
    has_ids = any(summary.values["id"] for summary in summaries)
    if metadata := None if metadata_table is None else Metadata.matched(metadata_table, files, has_ids):
        fields = common_schema([fields, metadata.fields.schema])
    parts = []
    for block, summary in zip(blocks, summaries, strict=True):
        first, last = summary.chunks[0], summary.chunks[-1]
        documents = range(first.first_document, last.first_document + len(last.new_rows))
        continued = [chunk.continued_document for chunk in summary.chunks if chunk.continues]
        parts.append(
            DerivedIndexPart(block, documents, continued, summary.chunks, fields, *folders, metadata)
        )
    return parts


def _documents_of_records(chunk: Chunk) -> np.ndarray:
    new = chunk.first_document + np.arange(len(chunk.new_rows))
    return np.append(chunk.continued_document, new) if chunk.continues else new


def _with_source_and_tokens(fields: pa.Table, sources: pa.ChunkedArray, tokens: pa.Array) -> pa.Table:
    """Records that have a source of their own keep it, as they keep their ids."""
    columns = dict(zip(fields.column_names, fields.columns, strict=True))
    first = {"id": columns.pop("id"), "title": columns.pop("title"), "source": sources, "tokens": tokens}
    if own := first_named(["source"], [*columns]):
        first |= {"source": columns.pop(own), "source_file": sources}
    if own := first_named(["tokens"], [*columns]):
        columns["record_tokens"] = columns.pop(own)
    return pa.table(first | columns)

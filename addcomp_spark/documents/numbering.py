"""Numbering the documents of all blocks. The driver sees a summary of each block, and never its records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.corpus.fields import MAX_FIELDS, common_schema, written_type

# A field whose values are longer than this on average is text, and is left out.
MAX_MEAN_CHARACTERS = 200


@dataclass
class Chunk:
    """The records that a block has from one chunk of a file."""

    file: str
    number: int
    rows: range  # among the block's records
    continues: bool  # whether its first record is the rest of an earlier one
    first_tokens: int

    # These are filled in by ``number_documents``.
    first_document: int = 0  # the number of the first document that starts here
    earlier_records: int = 0  # in its file
    continued_document: int = 0
    later_tokens: int = 0  # those that later chunks add to its last document

    @property
    def new_rows(self) -> range:
        """The records that start a document."""
        return self.rows[self.continues :]


@dataclass(frozen=True)
class BlockSummary:
    chunks: list[Chunk]
    schema: pa.Schema
    # For each field: how many records have it, and its characters if it is text.
    values: Counter[str]
    characters: Counter[str]


def summarize(block: StoredBlock) -> BlockSummary:
    records, fields, tokens = block.read_records()
    files, numbers = records["file"].to_numpy(), records["chunk"].to_numpy()
    changes = np.flatnonzero((files[1:] != files[:-1]) | (numbers[1:] != numbers[:-1])) + 1
    continues = records["continues"].to_numpy()
    chunks = [
        Chunk(
            files[start], int(numbers[start]), range(start, stop), bool(continues[start]), int(tokens[start])
        )
        for start, stop in pairwise([0, *changes.tolist(), len(records)])
    ]
    is_typed = pc.all(records["is_typed"]).as_py()
    types, values, characters = {}, Counter[str](), Counter[str]()
    for name, column in zip(fields.column_names, fields.columns, strict=True):
        types[name] = column.type if is_typed or name in ("id", "title") else written_type(column)
        values[name] = len(column) - column.null_count
        if column.type == pa.string():
            characters[name] = pc.sum(pc.utf8_length(column), min_count=0).as_py()
    return BlockSummary(chunks, pa.schema(types), values, characters)


def number_documents(chunks: Sequence[Chunk]) -> None:
    """Documents are numbered in the order of the blocks, which need not be that of a file's chunks."""
    in_file_order = sorted(chunks, key=lambda chunk: (chunk.file, chunk.number))
    owners: list[tuple[Chunk, Chunk]] = []  # Each chunk that continues a document, and where that started.
    latest = None
    for chunk in in_file_order:
        if latest is None or latest.file != chunk.file:
            chunk.continues = False
        else:
            chunk.earlier_records = latest.earlier_records + len(latest.new_rows)
            if chunk.continues:
                latest.later_tokens += chunk.first_tokens
                owners.append((chunk, latest))
        if chunk.new_rows:
            latest = chunk
    documents = 0
    for chunk in chunks:
        chunk.first_document = documents
        documents += len(chunk.new_rows)
    for chunk, owner in owners:
        chunk.continued_document = owner.first_document + len(owner.new_rows) - 1


def short_fields(summaries: Sequence[BlockSummary]) -> pa.Schema:
    """The id, the title, and the fields that the table keeps."""
    values = sum((summary.values for summary in summaries), Counter[str]())
    characters = sum((summary.characters for summary in summaries), Counter[str]())
    short = [name for name, count in values.most_common() if characters[name] <= MAX_MEAN_CHARACTERS * count]
    kept = set(short[:MAX_FIELDS]) - {"id", "title"}
    schema = common_schema(summary.schema for summary in summaries)
    id_type = schema.field("id").type
    records = sum(len(chunk.new_rows) for summary in summaries for chunk in summary.chunks)
    if not (pa.types.is_integer(id_type) and values["id"] == records):
        id_type = pa.string()
    others = [field for field in schema if field.name in kept and field.type != pa.null()]
    return pa.schema([("id", id_type), ("title", pa.string()), *others])

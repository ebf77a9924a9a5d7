"""Parquet: each row is a document, as a string or as a list of tokens."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.corpus.formats.base import Document, Head, Malformed, as_sentence_lines
from addcomp_spark.corpus.formats.columns import Table, choose_column
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.storage.files import open_parquet
from addcomp_spark.storage.location import Location

_BATCH_BYTES = 2 << 20
# A dictionary-encoded column is far larger than its metadata says, so rows are limited as well as bytes.
_BATCH_ROWS = 1024


@dataclass(frozen=True)
class Parquet(Table):
    name = "parquet"

    column: str = "text"
    # The bytes of text in each row group.
    group_sizes: tuple[int, ...] = ()

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        return head.text.startswith("PAR1\x15")

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        with _opened(head.file) as parquet:
            schema, metadata = parquet.schema_arrow, parquet.metadata
        textual = [field.name for field in schema if _holds_text(field.type)]
        column = choose_column(schema.names, textual, options.text_column)
        sizes = tuple(_size(metadata.row_group(i), column) for i in range(metadata.num_row_groups))
        return cls(options, _is_list(schema.field(column).type), column, sizes)

    def chunks(self, file: Location, group: int, chunk_bytes: int) -> Iterator[list[pa.Array]]:
        """The cells of a row group, however large it is, about ``chunk_bytes`` at a time."""
        held: list[pa.Array] = []
        size = 0
        with _opened(file) as parquet:
            rows = parquet.metadata.row_group(group).num_rows * _BATCH_BYTES // (self.group_sizes[group] + 1)
            batch_rows = min(max(1, rows), _BATCH_ROWS)
            for batch in parquet.iter_batches(batch_rows, [group], [self.column], use_threads=False):
                held.append(batch[self.column])
                if (size := size + batch.nbytes) >= chunk_bytes:
                    yield held
                    held, size = [], 0
        if held:
            yield held

    def cell_lines(self, cells: pa.Array) -> bytes:
        try:
            values = cells.to_pylist()
        except UnicodeDecodeError:
            raise Malformed(f"has strings that are not UTF-8 in {self.column!r}. Decode them first") from None
        return as_sentence_lines(Document(self.sentences(value)) for value in values).lines


@contextmanager
def _opened(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with open_parquet(file, buffer_size=_BATCH_BYTES, pre_buffer=False) as parquet:
            yield parquet
    except (pa.ArrowInvalid, OSError) as error:
        if getattr(error, "errno", None):
            raise
        cause = " ".join(str(error).split()).partition(". ")[0]
        raise Malformed(f"is truncated, damaged or not Parquet ({cause}). Copy or write it again") from None


def _size(group: pq.RowGroupMetaData, name: str) -> int:
    columns = map(group.column, range(group.num_columns))
    # A token of a list takes about five bytes as text, however well it is packed.
    sizes = (
        max(column.total_uncompressed_size, 5 * column.num_values)
        for column in columns
        if f"{column.path_in_schema}.".startswith(f"{name}.")
    )
    return sum(sizes)


def _is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def _holds_text(kind: pa.DataType) -> bool:
    if _is_list(kind) or pa.types.is_dictionary(kind):
        return _holds_text(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view())

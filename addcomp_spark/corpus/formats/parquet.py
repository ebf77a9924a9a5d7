"""Parquet: each row is a document."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.corpus.compression import Readable
from addcomp_spark.corpus.formats.base import Head, Malformed, SentenceLines, as_sentence_lines
from addcomp_spark.corpus.formats.columns import find_column
from addcomp_spark.corpus.formats.records import SAMPLE_RECORDS, Record, Records
from addcomp_spark.corpus.options import CorpusOptions

_BATCH_BYTES = 2 << 20
# A dictionary-encoded column is far larger than its metadata says, so rows are limited as well as bytes.
_BATCH_ROWS = 1024
# A column with more bytes a row is no short field, and is not read.
_MAX_FIELD_BYTES = 2000
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())


@dataclass(frozen=True)
class Parquet(Records):
    name = "parquet"

    # Parquet's own names for the columns to read, such as messages.list.element.content.
    paths: tuple[str, ...] = ()
    # The bytes of text in each row group.
    group_sizes: tuple[int, ...] = ()

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        with _opened(head.file) as parquet:
            leaves = [leaf for field in parquet.schema_arrow for leaf in _leaves(field.name, field.type)]
            names = [name for name, _ in leaves]
            paths = {name: parquet.schema.column(number).path for number, name in enumerate(names)}
            # Some writers store text as bytes. So are pictures, so such a column must be found by its name.
            candidates = [name for name, kind in leaves if kind in _STRINGS + _BYTES]
            named = find_column(candidates, options.text_column)
            textual = candidates if named else [name for name, kind in leaves if kind in _STRINGS]
            columns = [paths[name] for name in ([named] if named else textual)]
            batches = parquet.iter_batches(SAMPLE_RECORDS, columns=columns, use_threads=False)
            sample: list[Record] = next((batch.to_pylist() for batch in batches), [])
            format_ = cls.for_sample(sample, names, textual, options)
            groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
            sizes = {name: [_size(group.column(n)) for group in groups] for n, name in enumerate(names)}
            limit = _MAX_FIELD_BYTES * parquet.metadata.num_rows
            scalars = _fields(_flattened(parquet.schema_arrow.empty_table())).column_names
        fields = [name for name in scalars if name in sizes and sum(sizes[name]) <= limit]
        wanted = tuple(path for name, path in paths.items() if name in (*format_.columns, *fields))
        text_sizes = tuple(map(sum, zip(*(sizes[name] for name in format_.columns), strict=True)))
        return replace(format_, paths=wanted, group_sizes=text_sizes)

    def chunks(self, file: Readable, group: int, chunk_bytes: int) -> Iterator[list[pa.RecordBatch]]:
        """The rows of a row group, however large it is, about ``chunk_bytes`` at a time."""
        held: list[pa.RecordBatch] = []
        size = 0
        with _opened(file) as parquet:
            rows = parquet.metadata.row_group(group).num_rows * _BATCH_BYTES // (self.group_sizes[group] + 1)
            batch_rows = min(max(1, rows), _BATCH_ROWS)
            for batch in parquet.iter_batches(batch_rows, [group], self.paths, use_threads=False):
                held.append(batch)
                if (size := size + batch.nbytes) >= chunk_bytes:
                    yield held
                    held, size = [], 0
        if held:
            yield held

    def chunk_lines(self, chunk: list[pa.RecordBatch]) -> SentenceLines:
        with _naming_faults():
            table = _flattened(pa.Table.from_batches(chunk))
            fields = _fields(table.drop_columns([*self.not_fields.intersection(table.column_names)]))
            fields.validate(full=True)
            texts = [n for n in table.column_names if any(f"{c}.".startswith(f"{n}.") for c in self.columns)]
            rows = (row for batch in table.select(texts).to_batches() for row in batch.to_pylist())
            lines = as_sentence_lines(self.document(self.text_cells(row), {}) for row in rows)
        return lines._replace(fields=fields)


def read_fields(file: Readable) -> pa.Table:
    with _opened(file) as parquet:
        return _fields(_flattened(parquet.read(use_threads=False)))


def _flattened(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _fields(table: pa.Table) -> pa.Table:
    """The columns of scalars, in types that Spark reads too. There is always an ``id``."""
    columns = {"id": pa.nulls(len(table))}
    for name, column in zip(table.column_names, table.columns, strict=True):
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if kind in _STRINGS:
            columns[name] = column.cast(pa.string())
        elif pa.types.is_timestamp(kind):
            columns[name] = column.cast(pa.timestamp("us", kind.tz), safe=False)
        elif pa.types.is_primitive(kind) or pa.types.is_decimal(kind):
            columns[name] = column.cast(kind)
    return pa.table(columns)


@contextmanager
def _opened(file: Readable) -> Iterator[pq.ParquetFile]:
    with file.open() as stream, _naming_faults():
        yield pq.ParquetFile(
            stream, buffer_size=_BATCH_BYTES, pre_buffer=False, page_checksum_verification=True
        )


@contextmanager
def _naming_faults() -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise Malformed(
            f"has a text or a field that is not {error.encoding.upper()}. For a column of bytes, name their "
            "--encoding. A column of strings is faulty, so write it again"
        ) from None
    except (pa.ArrowException, OSError) as error:
        raised_in = traceback.extract_tb(error.__traceback__)[-1].filename
        if getattr(error, "errno", None) or "pyarrow" not in raised_in:
            raise  # A fault of the disk or the network may pass, so it is left for Spark to retry.
        cause = " ".join(str(error).split()).partition(". ")[0]
        raise Malformed(f"is truncated, damaged or not Parquet ({cause}). Copy or write it again") from None


def _leaves(name: str, kind: pa.DataType) -> Iterator[tuple[str, pa.DataType]]:
    """The name and type of each of Parquet's columns that this field is stored in, in their order."""
    if pa.types.is_struct(kind):
        for field in kind:
            yield from _leaves(f"{name}.{field.name}", field.type)
    elif pa.types.is_map(kind):
        inner = [*_leaves(name, kind.key_type), *_leaves(name, kind.item_type)]
        yield from [(name, kind)] * len(inner)
    elif isinstance(kind, pa.BaseExtensionType):
        yield from _leaves(name, kind.storage_type)
    elif hasattr(kind, "value_type"):  # Lists of every kind, and dictionaries.
        yield from _leaves(name, kind.value_type)
    else:
        yield name, kind


def _size(column: pq.ColumnChunkMetaData) -> int:
    """A token of a list takes about five bytes as text, however well it is packed."""
    return max(column.total_uncompressed_size, 5 * column.num_values)

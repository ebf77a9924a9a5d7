"""A table of phrases or terms as a file: CSV, Parquet, JSON, or a plain list of its first column."""

import codecs
import json
from collections.abc import Callable, Mapping
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from addcomp_spark.storage.exports import FORMULA, open_export
from addcomp_spark.storage.location import Location


def _write_csv(table: pa.Table, stream: BinaryIO) -> None:
    texts = [column for column in table.columns if column.type == pa.string()]
    if not all(pc.all(pc.string_is_ascii(column), min_count=0).as_py() for column in texts):
        stream.write(codecs.BOM_UTF8)  # Without it, Excel takes the file for a legacy encoding.
    columns = [
        pc.replace_substring_regex(column, FORMULA, r"'\1") if column.type == pa.string() else column
        for column in table.columns
    ]
    pyarrow.csv.write_csv(pa.table(columns, table.column_names), stream)


def _write_json(table: pa.Table, stream: BinaryIO) -> None:
    rows = (
        json.dumps(row, ensure_ascii=False, default=str)
        for batch in table.to_batches(4096)
        for row in batch.to_pylist()
    )
    stream.write(b"[")
    stream.writelines(f"{',' * (number > 0)}\n{row}".encode() for number, row in enumerate(rows))
    stream.write(b"\n]\n")


def _write_list(table: pa.Table, stream: BinaryIO) -> None:
    stream.writelines(f"{phrase}\n".encode() for phrase in table[0].to_pylist())


_WRITERS: dict[str, Callable[[pa.Table, BinaryIO], None]] = {
    "csv": _write_csv,
    "parquet": pq.write_table,
    "json": _write_json,
    "txt": _write_list,
}
TABLE_ENDINGS = tuple(_WRITERS)


def export_table(table: pa.Table, file: Location, separators: Mapping[str, str] | None = None) -> None:
    """A cell of CSV cannot hold a list, so ``separators`` gives one for each column of lists."""
    if file.ending == "csv":
        for name, separator in (separators or {}).items():
            table = table.set_column(
                table.column_names.index(name), name, pc.binary_join(table[name], separator)
            )
    with open_export(file) as stream:
        _WRITERS[file.ending](table, stream)

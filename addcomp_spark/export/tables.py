"""A table of phrases or terms as a file: CSV, Parquet, JSON, or a plain list of its first column."""

import codecs
import json
from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from addcomp_spark.errors import InputError
from addcomp_spark.storage.exports import FORMULA, require_free
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore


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


def check_destination(file: Location, store: RunStore, *, overwrite: bool) -> None:
    """Call it before the work, so that a slip in the name costs nothing."""
    if _suffix(file) not in _WRITERS:
        raise InputError(f"The name {file} shows no format. End it in .csv, .parquet, .json or .txt.")
    require_free(file, store, overwrite)


def export_table(table: pa.Table, file: Location) -> None:
    file.parent.make_folder()
    with file.create() as stream:
        _WRITERS[_suffix(file)](table, stream)


def _suffix(file: Location) -> str:
    return file.name.rpartition(".")[2].lower()

"""A user's table of fields, which is joined to the documents on their ids or their files' names."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.compression import ending_of
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.corpus.fields import conformed, fields_table, written_type
from addcomp_spark.corpus.formats.columns import ID_NAMES, with_id_and_title
from addcomp_spark.corpus.formats.jsonl import is_json, json_records
from addcomp_spark.corpus.formats.office import WORKBOOK_ENDINGS, sheets
from addcomp_spark.corpus.formats.parquet import read_fields
from addcomp_spark.corpus.formats.records import scalars
from addcomp_spark.corpus.sources import blaming
from addcomp_spark.documents.local_values import standardized
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.storage.location import Location
from addcomp_spark.tabular.rows import choose_delimiter, read_rows
from addcomp_spark.tabular.sheet import MAX_TITLE_ROWS
from addcomp_spark.text.normal_forms import normalized


def read_metadata(file: Location, id_column: str | None) -> pa.Table:
    """From CSV, TSV, JSON, Parquet, or the sheet of a workbook that has the most rows."""
    with blaming(file):
        if ending_of(file.name) == "parquet":
            table = read_fields(file)
        elif ending_of(file.name) in WORKBOOK_ENDINGS:
            tables = [_delimited(rows.decode(), ",") for _, rows in sheets(file)]
            table = max(tables, key=len, default=pa.table({}))
        elif is_json(text := read_text(file)):
            table = fields_table([dict(scalars(record)) for record in json_records(text)])
        else:
            table = _delimited(text)
    if not len(table):
        raise InputError(f"{file} has no rows of fields. --metadata takes a table with a header.")
    return with_id_and_title(table, id_column if id_column in table.column_names else None)


@dataclass(frozen=True)
class Metadata:
    fields: pa.Table
    # What each row is joined on: a document's id, or else the full path of its file.
    keys: pa.Array
    is_by_id: bool

    @staticmethod
    def matched(table: pa.Table, files: Collection[str], has_ids: bool) -> Metadata | None:
        """By id if the records have their own, or else by the column that names the most files, if any."""
        has_id_column = table["id"].type != pa.null()
        texts = {name: table[name].cast(pa.string()).to_pylist() for name in table.column_names}
        named = {name: _files_named(values, files) for name, values in texts.items()}
        key = max(named, key=lambda name: len(set(named[name].values())))
        if has_id_column and (has_ids or not named[key]):
            _refuse_repeats(texts["id"])
            return Metadata(table.drop_columns("id"), pa.array(texts["id"], pa.string()), True)
        if not named[key]:
            return None
        _refuse_repeats(texts[key])
        rows = pa.array(named[key].values(), pa.int64())
        dropped = {key} if key.casefold() in ("source", "file") else set()
        return Metadata(table.take(rows).drop_columns(list(dropped)), pa.array(list(named[key])), False)

    def rows_for(self, ids: pa.ChunkedArray, files: pa.ChunkedArray) -> pa.ChunkedArray:
        """Null for a document that has no row."""
        return pc.index_in((ids if self.is_by_id else files).cast(pa.string()), self.keys)


def _delimited(text: str, delimiter: str | None = None) -> pa.Table:
    lines = list(io.StringIO(text))
    rows = read_rows(lines, delimiter or choose_delimiter(lines) or ",", strict=False)
    filled = [[cell.strip() or None for cell in cells] for _, cells in rows if "".join(cells).strip()]
    widths = [sum(map(bool, cells)) for cells in filled[:MAX_TITLE_ROWS]]
    min_width = max(1, max(widths, default=0) // 2) + 1  # Titles and the names of groups fill fewer cells.
    header = next((index for index, width in enumerate(widths) if width >= min_width), len(filled))
    records = [
        {name: cell for name, cell in zip(filled[header], cells, strict=False) if name}
        for cells in filled[header + 1 :]
    ]
    table = fields_table(records)
    for index, name in enumerate(table.column_names):
        if name.casefold() not in (*ID_NAMES, "file", "source"):
            table = table.set_column(index, name, pa.array(standardized(name, table[name].to_pylist())))
    types = {name: written_type(table[name]) for name in table.column_names}
    return conformed(table, pa.schema(types | {"id": table["id"].type}))


def _files_named(values: Sequence[str | None], files: Collection[str]) -> dict[str, int]:
    """For each file that a value names, that value's index. It may leave out folders, or the ending."""
    indices = {_path(value).as_posix(): index for index, value in enumerate(values) if value}
    found = {}
    for file in files:
        path = _path(file)
        tails = ["/".join(path.parts[start:]) for start in range(1, len(path.parts))]
        names = [path.as_posix(), *tails, path.stem, PureWindowsPath(path.stem).stem]
        if name := next((name for name in names if name in indices), None):
            found[file] = indices[name]
    return found


def _path(text: str) -> PureWindowsPath:
    """It takes either slash for a separator. macOS stores an accent apart from its letter."""
    return PureWindowsPath(normalized("NFC", text))


def _refuse_repeats(keys: Sequence[str | None]) -> None:
    if repeated := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise InputError(f"The metadata has several rows for {some_of(repeated)}. Keep one for each.")

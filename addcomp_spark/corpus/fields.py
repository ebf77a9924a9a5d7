"""The fields of records as Arrow tables, when files and records may disagree on their types."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

MAX_FIELDS = 200
MAX_VALUE_CHARACTERS = 1000  # A longer value is cut.

Fields = Mapping[str, Any]

# In a column of numbers, booleans or dates, these stand for no value.
MISSING = {"", "-", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "#DIV/0!"}
# A leading zero marks a code, such as 007, and not a number.
_WHOLE_NUMBER = r"-?(0|[1-9]\d{0,17})"
_WRITTEN_TYPES = {
    _WHOLE_NUMBER: pa.int64(),
    rf"{_WHOLE_NUMBER}(\.\d+)?([eE][+-]?\d\d?)?": pa.float64(),
    r"(?i:true|false)": pa.bool_(),
    r"\d{4}-\d\d-\d\d": pa.date32(),
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?": pa.timestamp("us"),
}


def fields_table(records: Sequence[Fields]) -> pa.Table:
    """A row for each record. It always has the column ``id``, so that it keeps its length."""
    frequencies = Counter(name for record in records for name in record)
    kept = {name for name, _ in frequencies.most_common(MAX_FIELDS)}
    names = ["id", *(name for name in frequencies if name in kept)]
    return pa.table({_valid(name): _column([record.get(name) for record in records]) for name in names})


def shortened(table: pa.Table) -> pa.Table:
    columns = [
        pc.utf8_slice_codeunits(column, 0, MAX_VALUE_CHARACTERS) if column.type == pa.string() else column
        for column in table.columns
    ]
    return pa.table(columns, table.column_names)


def concatenated(tables: Sequence[pa.Table]) -> pa.Table:
    schema = common_schema(table.schema for table in tables)
    return pa.concat_tables(conformed(table, schema) for table in tables)


def common_schema(schemas: Iterable[pa.Schema]) -> pa.Schema:
    """Every field, with a type that holds all its values. That is text if nothing else does."""
    types: dict[str, set[pa.DataType]] = {}
    for schema in schemas:
        for field in schema:
            types.setdefault(field.name, set()).add(field.type)
    return pa.schema({name: _common_type(found) for name, found in types.items()})


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """With exactly these fields. Those that the table lacks are null."""
    names = set(table.column_names)
    columns = [
        _cast(table[field.name], field.type) if field.name in names else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def written_type(column: pa.ChunkedArray) -> pa.DataType:
    """The type of a column that a file could only write as text, such as one of CSV."""
    if column.type != pa.string():
        return column.type
    values = column.filter(pc.invert(_is_missing(column))).drop_null()
    if not len(values):
        return pa.null()
    for pattern, type_ in _WRITTEN_TYPES.items():
        if pc.all(pc.match_substring_regex(values, f"^(?:{pattern})$")).as_py():
            try:
                return values.cast(type_).type
            except pa.ArrowInvalid:  # Such as the date 2020-00-00.
                break
    return pa.string()


def _is_missing(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(MISSING))


def _column(values: list[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.array([None if value is None else _valid(str(value)) for value in values])


def _valid(text: str) -> str:
    """JSON's escapes can spell half a surrogate pair, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def _common_type(types: set[pa.DataType]) -> pa.DataType:
    if len(types) == 1:
        return next(iter(types))
    try:
        schemas = [pa.schema({"field": type_}) for type_ in types]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return pa.string()


def _cast(column: pa.ChunkedArray, type_: pa.DataType) -> pa.ChunkedArray:
    if column.type == pa.string() != type_:
        column = pc.if_else(_is_missing(column), None, column)
    return column.cast(type_, safe=False)

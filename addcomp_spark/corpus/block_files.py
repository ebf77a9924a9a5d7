"""Columns of different lengths on disk: an Arrow file of one row, in which each is a list."""

from collections.abc import Collection, Mapping
from typing import Any

import pyarrow as pa

from addcomp_spark.storage.location import Location


def write_columns(file: Location, columns: Mapping[str, Any], *, compress: bool = True) -> None:
    """They are NumPy or Arrow arrays."""
    row = pa.record_batch(
        {name: pa.LargeListArray.from_arrays([0, len(column)], column) for name, column in columns.items()}
    )
    # Zstandard's files would be a third smaller, but take three times as long to decode in every query.
    options = pa.ipc.IpcWriteOptions(compression="lz4" if compress else None, use_threads=False)
    with file.create() as stream, pa.ipc.new_file(stream, row.schema, options=options) as writer:
        writer.write_batch(row)


def read_columns(content: bytes, wanted: Collection[str]) -> dict[str, Any]:
    """Those that the file has: integers as NumPy arrays, and others as Arrow's. The rest stay compressed."""
    names = pa.ipc.open_file(pa.py_buffer(content)).schema.names
    indices = [index for index, name in enumerate(names) if name in wanted]
    options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=indices)
    row = pa.ipc.open_file(pa.py_buffer(content), options=options).get_batch(0)
    row.validate()
    columns = {name: row[name].values for name in row.schema.names}
    return {
        name: column.to_numpy() if pa.types.is_integer(column.type) else column
        for name, column in columns.items()
    }

"""A token block on disk: an Arrow file of one row, in which each column is a compressed list."""

from collections.abc import Collection, Mapping
from typing import Any

import pyarrow as pa

from addcomp_spark.storage.location import Location


def write_columns(file: Location, columns: Mapping[str, Any]) -> None:
    """They are NumPy or Arrow arrays, and may differ in length."""
    row = pa.record_batch(
        {name: pa.LargeListArray.from_arrays([0, len(column)], column) for name, column in columns.items()}
    )
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with file.create() as stream, pa.ipc.new_file(stream, row.schema, options=options) as writer:
        writer.write_batch(row)


def read_columns(content: bytes, wanted: Collection[str]) -> dict[str, Any]:
    """Those that the file has: numbers as NumPy arrays, and strings as Arrow's. The rest stay compressed."""
    names = pa.ipc.open_file(pa.py_buffer(content)).schema.names
    places = [place for place, name in enumerate(names) if name in wanted]
    options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=places)
    row = pa.ipc.open_file(pa.py_buffer(content), options=options).get_batch(0)
    row.validate()
    columns = {name: row[name].values for name in row.schema.names}
    return {
        name: column.to_numpy() if pa.types.is_integer(column.type) else column
        for name, column in columns.items()
    }

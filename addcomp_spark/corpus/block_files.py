"""Columns of different lengths on disk: an Arrow file of one row, in which each is a list.

Arrow compresses all of a file's columns or none. So where only some are to be compressed, those form a file
of their own, whose bytes are one more column beside the plain ones.
"""

import io
from collections.abc import Collection, Mapping
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from addcomp_spark.storage.location import Location

_COMPRESSED = "_compressed"


def write_columns(
    file: Location, columns: Mapping[str, Any], *, compress: bool = True, plain: Collection[str] = ()
) -> None:
    """They are NumPy or Arrow arrays. Those in ``plain`` are never compressed, and are read in place."""
    if compress and plain:
        _write(inner := io.BytesIO(), {name: columns[name] for name in columns if name not in plain}, True)
        columns = {name: columns[name] for name in plain}
        columns[_COMPRESSED] = np.frombuffer(inner.getbuffer(), np.uint8)
    with file.create() as stream:
        _write(stream, columns, compress and not plain)


def read_columns(content: bytes | memoryview, wanted: Collection[str]) -> dict[str, Any]:
    """Those that the file has: integers as NumPy arrays, and others as Arrow's. The rest stay compressed."""
    names = pa.ipc.open_file(pa.py_buffer(content)).schema.names
    if _COMPRESSED not in names:
        return _read(content, [index for index, name in enumerate(names) if name in wanted])
    outer = _read(content, None)
    return {name: outer[name] for name in names if name in wanted} | read_columns(outer[_COMPRESSED], wanted)


def _write(stream: BinaryIO, columns: Mapping[str, Any], compress: bool) -> None:
    row = pa.record_batch(
        {name: pa.LargeListArray.from_arrays([0, len(column)], column) for name, column in columns.items()}
    )
    # Zstandard's files would be a third smaller, but take three times as long to decode in every query.
    options = pa.ipc.IpcWriteOptions(compression="lz4" if compress else None, use_threads=False)
    with pa.ipc.new_file(stream, row.schema, options=options) as writer:
        writer.write_batch(row)


def _read(content: bytes | memoryview, indices: list[int] | None) -> dict[str, Any]:
    options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=indices)
    row = pa.ipc.open_file(pa.py_buffer(content), options=options).get_batch(0)
    row.validate()
    columns = {name: row[name].values for name in row.schema.names}
    return {
        name: column.to_numpy() if pa.types.is_integer(column.type) else column
        for name, column in columns.items()
    }

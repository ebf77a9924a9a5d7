"""Parquet tables and NumPy archives: written to any location, and checked as they are read."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.location import Location


@contextmanager
def open_stored(file: RunPath, **options: Any) -> Iterator[pq.ParquetFile]:
    """For reading some of the row groups or columns, inside the block and with ``use_threads=False``.

    Arrow's threads let go of a Python object only after a read has returned, and need the GIL to do so.
    If Python is exiting by then, the process aborts.
    """
    with file.open() as stream:
        yield pq.ParquetFile(stream, pre_buffer=False, **options)


def read_table(file: RunPath, columns: list[str] | None = None) -> pa.Table:
    with open_stored(file) as parquet:
        return parquet.read(columns, use_threads=False)


def write_table(file: Location, table: pa.Table, **options: Any) -> None:
    """``options`` are those of ``pyarrow.parquet.write_table``. Page checksums serve other tools' readers."""
    file.parent.make_folder()
    with file.create() as stream:
        pq.write_table(table, stream, write_page_checksum=True, **({"compression": "zstd"} | options))


def read_arrays(file: RunPath) -> dict[str, np.ndarray]:
    with np.load(io.BytesIO(file.read_bytes())) as archive:
        return dict(archive)


def write_arrays(file: Location, arrays: Mapping[str, Any]) -> None:
    file.parent.make_folder()
    with file.create() as stream:
        np.savez(stream, **arrays)

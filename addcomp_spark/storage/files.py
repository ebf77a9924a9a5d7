"""Parquet tables and NumPy archives: written to any location, and checked as they are read."""

import base64
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.errors import InputError
from addcomp_spark.storage.checked import Readable, Stored, damage
from addcomp_spark.storage.location import Location


@contextmanager
def decoding(file: Readable) -> Iterator[None]:
    """A file without a checksum (format 1) shows its damage only by failing to decode, in any way at all."""
    try:
        yield
    except Exception as error:
        is_system_error = isinstance(error, OSError) and error.errno is not None
        if isinstance(error, InputError) or is_system_error or not _lacks_checksum(file):
            raise
        raise damage(file) from error


def _lacks_checksum(file: Readable) -> bool:
    return isinstance(file, Stored) and not file.has_checksum


@contextmanager
def open_stored(file: Readable, **options: Any) -> Iterator[pq.ParquetFile]:
    """For reading some of the row groups or columns. Decode them inside the block."""
    with file.open() as stream, decoding(file):
        parquet = pq.ParquetFile(stream, pre_buffer=False, **options)
        if _lacks_checksum(file) and not _names_agree(parquet):
            raise damage(file)
        yield parquet


def _names_agree(parquet: pq.ParquetFile) -> bool:
    """PyArrow stores its own schema beside Parquet's, so a damaged name of a column shows."""
    stored = (parquet.metadata.metadata or {}).get(b"ARROW:schema")
    if stored is None:
        return True
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored))).names == parquet.schema_arrow.names


def read_table(file: Readable, columns: list[str] | None = None) -> pa.Table:
    with open_stored(file) as parquet:
        table = parquet.read(columns)
        table.validate(full=_lacks_checksum(file))
        return table


def write_table(file: Location, table: pa.Table, **options: Any) -> None:
    """``options`` are those of ``pyarrow.parquet.write_table``. Page checksums serve other tools' readers."""
    file.parent.make_folder()
    with file.create() as stream:
        pq.write_table(table, stream, write_page_checksum=True, **({"compression": "zstd"} | options))


def read_arrays(file: Readable) -> dict[str, np.ndarray]:
    data = file.read_bytes()
    with decoding(file), np.load(io.BytesIO(data)) as archive:
        return dict(archive)


def write_arrays(file: Location, arrays: Mapping[str, Any]) -> None:
    file.parent.make_folder()
    with file.create() as stream:
        np.savez(stream, **arrays)

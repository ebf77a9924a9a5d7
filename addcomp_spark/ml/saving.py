"""Saving a stage whole: its Params as ``pyspark.ml`` does, and its data as bytes in a Parquet table."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLWritable

# Each chunk is written by a job of its own, since a cluster refuses a task that carries over 128 MB.
_CHUNK_BYTES = 32 << 20


class SavedWithData(MLReadable[Any], MLWritable):
    """Spark writes the files, so a path means the same as for the pipeline's other stages."""

    @abstractmethod
    def _to_bytes(self) -> bytes: ...

    @abstractmethod
    def _restore(self, data: bytes, path: str) -> None: ...

    def write(self: Any) -> DefaultParamsWriter:
        return _Writer(self)

    @classmethod
    def read(cls: Any) -> DefaultParamsReader[Any]:
        return _Reader(cls)


class _Writer(DefaultParamsWriter):
    instance: Any

    def saveImpl(self, path: str) -> None:
        data = self.instance._to_bytes()
        for start in range(0, len(data), _CHUNK_BYTES):
            row = start, data[start : start + _CHUNK_BYTES]
            frame = self.sparkSession.createDataFrame([row], "start long, chunk binary")
            frame.write.parquet(f"{path}/data", mode="append" if start else "error")
        super().saveImpl(path)


class _Reader(DefaultParamsReader[Any]):
    def load(self, path: str) -> Any:
        stage = super().load(path)
        rows = self.sparkSession.read.parquet(f"{path}/data").collect()
        stage._restore(b"".join(row.chunk for row in sorted(rows)), path)
        return stage

"""The engine for Spark Connect, which has no RDDs: tasks are partitions of a DataFrame of pickles."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.sql import functions as F

from addcomp_spark import progress
from addcomp_spark.engine.base import Gather, Item, Regroup, Result, Scatter
from addcomp_spark.engine.connect_client import Broadcast
from addcomp_spark.engine.masters import expected_cores

Batches = Iterable[pa.RecordBatch]

_SCHEMA = "key long, data binary"
# A result returns in rows of this size, since the server limits that of a message.
_ROW_BYTES = 2 << 20


class ConnectEngine:
    def __init__(self, spark: Any) -> None:
        self._spark = spark

    @property
    def cores(self) -> int:
        # A range has a partition for each core, unless it is told otherwise.
        last = self._spark.range(1 << 16).select(F.spark_partition_id().alias("id")).agg(F.max("id"))
        return expected_cores(last.first()[0] + 1, self._spark.conf.get)

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        tasks = self._tasks(items, lambda number, item: _result_rows(number, work(item)))
        return self._collect(tasks, len(items))

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item],
        buckets: int,
        gather: Gather[Result],
        regroup: Regroup | None = None,
    ) -> list[Result]:
        if not buckets:
            return []
        keys = self._keys(buckets)
        if items:
            sent = self._tasks(items, lambda number, item: _piece_rows(keys, number, scatter(item)))
        else:
            sent = self._tasks([None], lambda number, _: _piece_rows(keys, number, []))
        if regroup:
            sent = self._receive(sent, keys, regroup, partial(_piece_rows, keys))
        return self._collect(self._receive(sent, keys, gather, _result_rows), buckets)

    def _tasks(self, items: Sequence[Item], work: Callable[[int, Item], Batches]) -> Any:
        shared = Broadcast(self._spark, (work, items), is_reused=False)

        def run(batches: Batches) -> Batches:
            work, items = shared.value
            for batch in batches:
                for number in batch["id"].to_pylist():
                    yield from work(number, items[number])

        return self._spark.range(0, len(items), 1, max(1, len(items))).mapInArrow(run, _SCHEMA)

    def _receive(self, sent: Any, keys: list[int], work: Gather, as_rows: Callable[..., Batches]) -> Any:
        shared = Broadcast(self._spark, work, is_reused=False)

        def receive(batches: Batches) -> Batches:
            bucket = TaskContext.get().partitionId()  # type: ignore[union-attr]
            yield from as_rows(bucket, shared.value(bucket, _pieces(batches, keys[bucket])))

        return sent.repartition(len(keys), "key").mapInArrow(receive, _SCHEMA)

    def _keys(self, buckets: int) -> list[int]:
        """For each bucket, a key that Spark hashes to the partition of that number."""
        candidates = self._spark.range(0, 64 * buckets, 1, 1)
        found = candidates.groupBy(F.pmod(F.hash("id"), F.lit(buckets))).agg(F.min("id"))
        keys = dict(found.collect())
        return [keys[bucket] for bucket in range(buckets)]

    def _collect(self, results: Any, count: int) -> list[Any]:
        parts: list[list[bytes]] = [[] for _ in range(count)]
        with _watched(self._spark):
            for number, data in results.collect():
                parts[number].append(data)
        return [pickle.loads(b"".join(result)) for result in parts]


def _row(key: int, data: bytes | None) -> pa.RecordBatch:
    return pa.record_batch([pa.array([key], pa.int64()), pa.array([data], pa.binary())], ["key", "data"])


def _piece_rows(keys: list[int], task: int, pieces: Iterable[tuple[int, object]]) -> Batches:
    if task == 0:  # Every bucket gets a row, since Spark may skip a task that has none.
        yield from (_row(key, None) for key in keys)
    for bucket, piece in pieces:
        yield _row(keys[bucket], cloudpickle.dumps(piece))


def _result_rows(number: int, result: object) -> Batches:
    data = cloudpickle.dumps(result)
    for start in range(0, len(data), _ROW_BYTES):
        yield _row(number, data[start : start + _ROW_BYTES])


def _pieces(batches: Batches, key: int) -> Iterator[Any]:
    for batch in batches:
        if set(batch["key"].to_pylist()) - {key}:
            raise RuntimeError("This server does not partition rows by their hash, as Apache Spark does.")
        yield from (pickle.loads(data.as_buffer()) for data in batch["data"] if data.is_valid)


@contextmanager
def _watched(spark: Any) -> Iterator[None]:
    """A client cannot describe a job, but Spark's UI shows its tags. The caller's own tags stay."""

    def show(stages: Any, **_: object) -> None:
        progress.advance(sum(s.num_completed_tasks / max(s.num_tasks, 1) for s in stages), len(stages))

    with ExitStack() as stack:
        tag = progress.job_name().replace(",", "")
        spark.addTag(tag)
        stack.callback(spark.removeTag, tag)
        if hasattr(spark, "registerProgressHandler"):  # Since Spark 4.0.
            spark.registerProgressHandler(show)
            stack.callback(spark.removeProgressHandler, show)
        yield

"""Running tasks: a plain map, and a map, shuffle and reduce over numbered buckets.

Tasks exchange whole blocks of NumPy or Arrow data, never rows, so they run on RDDs: a DataFrame would add
query planning and two conversions for each block, and could not send a bucket to a task of its own.
"""

from __future__ import annotations

import errno
import re
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from addcomp_spark import progress
from addcomp_spark.engine.workers import prepare_workers
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext
    from pyspark.sql import SparkSession

Item = TypeVar("Item")
Piece = TypeVar("Piece")
Result = TypeVar("Result")

_POLL_SECONDS = 0.5
_JOB_GROUP = "spark.jobGroup.id"


def parallelism(spark: SparkSession) -> int:
    prepare_workers(spark)  # On a cluster this also waits for the first executor.
    return spark.sparkContext.defaultParallelism


def tasks(spark: SparkSession, items: Sequence[Item]) -> RDD[Item]:
    """One task for each item."""
    prepare_workers(spark)
    return spark.sparkContext.parallelize(items, max(1, len(items)))


def map_tasks(spark: SparkSession, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
    return collect(tasks(spark, items).map(work))


def map_reduce(
    spark: SparkSession,
    items: Sequence[Item],
    scatter: Callable[[Item], Iterable[tuple[int, Piece]]],
    buckets: int,
    gather: Callable[[int, Iterator[Piece]], Result],
) -> list[Result]:
    """``scatter`` addresses pieces to buckets, and ``gather`` gets each bucket's in no fixed order."""

    def reduce(bucket: int, pieces: Iterable[tuple[int, Piece]]) -> Iterator[Result]:
        yield gather(bucket, (piece for _, piece in pieces))

    shuffled = tasks(spark, items).flatMap(scatter).partitionBy(buckets, int)
    return collect(shuffled.mapPartitionsWithIndex(reduce))


def collect(rdd: RDD[Result]) -> list[Result]:
    """Run a job with progress. A task's ``InputError`` or full disk is raised as itself."""
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PythonException

    try:
        with _watched(rdd.context):
            return rdd.collect()
    except (Py4JJavaError, PythonException) as error:
        text = str(error)
        if found := re.search(rf"^{InputError.__module__}\.InputError: (.*)$", text, re.MULTILINE):
            raise InputError(found[1]) from None
        if "No space left on device" in text:
            raise OSError(errno.ENOSPC, "No space left on device") from None
        raise


@contextmanager
def _watched(context: SparkContext) -> Iterator[None]:
    group, callers_group = f"addcomp-{uuid.uuid4().hex}", context.getLocalProperty(_JOB_GROUP)
    finished = threading.Event()

    def watch() -> None:
        tracker = context.statusTracker()
        while not finished.wait(_POLL_SECONDS):
            try:
                jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(group)))
                stages = [
                    stage for job in jobs for id_ in job.stageIds if (stage := tracker.getStageInfo(id_))
                ]
            except Exception:  # The job's own thread reports a JVM that has gone.
                return
            progress.advance(sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages))

    watcher = threading.Thread(target=watch, daemon=True)
    context.setLocalProperty(_JOB_GROUP, group)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        restored: Any = callers_group
        context.setLocalProperty(_JOB_GROUP, restored)

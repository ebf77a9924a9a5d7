"""The engine for a classic Spark session.

Tasks exchange whole blocks of NumPy or Arrow data, never rows, so they run on RDDs: a DataFrame would add
query planning and two conversions for each block.
"""

from __future__ import annotations

import gc
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Gather, Item, Regroup, Result, Scatter
from addcomp_spark.engine.masters import expected_cores, is_local, local_cores

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext

_POLL_SECONDS = 0.5
_DESCRIPTION = "spark.job.description"


class ClassicEngine:
    def __init__(self, context: SparkContext) -> None:
        self._context = context

    @property
    def cores(self) -> int:
        return expected_cores(self._context.defaultParallelism, self._context.getConf().get)

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        return self._collect(self._tasks(items).map(work))

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item],
        buckets: int,
        gather: Gather[Result],
        regroup: Regroup | None = None,
    ) -> list[Result]:
        sent = self._tasks(items).flatMap(scatter)
        if regroup:
            sent = _shuffled(sent, buckets, regroup)
        return self._collect(_shuffled(sent, buckets, lambda bucket, pieces: [gather(bucket, pieces)]))

    def _tasks(self, items: Sequence[Item]) -> RDD[Item]:
        return self._context.parallelize(items, max(1, len(items))).mapPartitions(_after_freezing)

    def _collect(self, rdd: RDD[Result]) -> list[Result]:
        with described(self._context, progress.job_name()), _watched(self._context):
            results = rdd.collect()
        # Spark would keep the files until both Python and Java have collected their garbage.
        rdd.cleanShuffleDependencies()
        if machine.is_memory_tight():
            self.end_local_workers()
        return results

    def end_local_workers(self) -> None:
        """Each keeps half a GiB for an idle minute. Spark ends one whose task leaves its input unread."""
        if not is_local(master := self._context.master or ""):
            return
        workers = local_cores(master)
        with described(self._context, "addcomp: Ending idle workers"):
            self._context.parallelize([0] * workers, workers).mapPartitions(lambda _: []).collect()


def _shuffled(sent: RDD[tuple[int, Any]], buckets: int, work: Gather[Iterable[Result]]) -> RDD[Result]:
    def receive(bucket: int, pairs: Iterable[tuple[int, Any]]) -> Iterable[Result]:
        return work(bucket, (piece for _, piece in pairs))

    return sent.partitionBy(buckets, int).mapPartitions(_after_freezing).mapPartitionsWithIndex(receive)


def _after_freezing(items: Iterable[Item]) -> Iterable[Item]:
    _freeze(len(sys.modules))
    return items


@cache
def _freeze(modules: int) -> None:
    """Once after each import. PySpark collects garbage after every task, and would go through all Numba."""
    gc.freeze()


@contextmanager
def described(context: SparkContext, description: str) -> Iterator[None]:
    """Name the block's jobs in Spark's UI. They stay in the caller's job group."""
    callers: Any = context.getLocalProperty(_DESCRIPTION)
    context.setLocalProperty(_DESCRIPTION, description)
    try:
        yield
    finally:
        context.setLocalProperty(_DESCRIPTION, callers)


@contextmanager
def _watched(context: SparkContext) -> Iterator[None]:
    """Report the progress of the block's jobs, which a tag tells from others."""
    tag, finished = f"addcomp-{uuid.uuid4().hex}", threading.Event()
    tracker, tagged_jobs = context.statusTracker(), context._jsc.sc().statusTracker().getJobIdsForTag

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            try:
                jobs = filter(None, map(tracker.getJobInfo, tagged_jobs(tag)))
                stage_ids = [stage_id for job in jobs for stage_id in job.stageIds]
                stages = list(filter(None, map(tracker.getStageInfo, stage_ids)))
            except Exception:  # The job's own thread reports a JVM that has gone.
                return
            # Stages weigh the same, since a shuffle has a few long tasks and then many short ones.
            progress.advance(sum(s.numCompletedTasks / max(s.numTasks, 1) for s in stages), len(stages))

    watcher = threading.Thread(target=watch, daemon=True)
    context.addJobTag(tag)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        context.removeJobTag(tag)

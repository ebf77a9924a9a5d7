"""The engine that stages get: Spark, classic or Connect, started when it is first needed."""

from __future__ import annotations

import errno
import re
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import TYPE_CHECKING

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine, Gather, Item, Regroup, Result, Scatter
from addcomp_spark.engine.classic import ClassicEngine
from addcomp_spark.engine.masters import is_local, local_cores
from addcomp_spark.engine.session import (
    active_context,
    get_context,
    get_session,
    master_url,
    setting,
    uses_connect,
)
from addcomp_spark.engine.threads import DRIVER, ThreadEngine, in_background
from addcomp_spark.engine.workers import prepare_workers
from addcomp_spark.errors import InputError, ReplacedError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_JVM_FAILED = r"OutOfMemoryError|SparkContext was shut down|Py4JNetworkError|exception str\(\) failed"


class SparkEngine:
    """On the given session, else the running one, else a new one."""

    def __init__(self, spark: SparkSession | None = None) -> None:
        self._given = spark

    @property
    def is_cluster(self) -> bool:
        """Whether there are executors apart from the driver. Asking starts no session."""
        return uses_connect(self._given) or not is_local(master_url(self._given))

    def driver(self) -> ThreadEngine:
        """The driver's threads: as many as a local Spark would run tasks, or else one for each core."""
        return DRIVER if self.is_cluster else ThreadEngine(local_cores(master_url(self._given)))

    def setting(self, key: str) -> str | None:
        return setting(key, self._given)

    @property
    def cores(self) -> int:
        return self._backend().cores

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        backend = self._backend()
        with _task_errors():
            return backend.map(items, work)

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item],
        buckets: int,
        gather: Gather[Result],
        regroup: Regroup | None = None,
    ) -> list[Result]:
        backend = self._backend()
        with _task_errors():
            return backend.map_shuffle(items, scatter, buckets, gather, regroup)

    def map_while_starting(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        """Start a local Spark, and return the results of the first items, which the driver did meanwhile."""
        if active_context(self._given):
            return []
        has_started = threading.Event()

        def work_meanwhile() -> list[Result]:
            results = [work(item) for item in takewhile(lambda _: not has_started.is_set(), items)]
            machine.release_memory()
            return results

        with in_background(work_meanwhile) as done:
            try:
                prepare_workers(self._given)
            finally:
                has_started.set()
        return done.result()

    def make_room(self) -> None:
        """Before the driver takes much memory. It starts no session."""
        if not self.is_cluster and (context := active_context(self._given)):
            ClassicEngine(context).end_local_workers()

    def _backend(self) -> Engine:
        prepare_workers(self._given)  # On a cluster this also waits for the first executor.
        if uses_connect(self._given):
            from addcomp_spark.engine.connect import ConnectEngine

            return ConnectEngine(get_session(self._given))
        return ClassicEngine(get_context(self._given))


@contextmanager
def _task_errors() -> Iterator[None]:
    """Spark hands back a task's error as text. Those that the user can fix are raised as themselves."""
    try:
        yield
        progress.advance(1, 1)
    except Exception as error:
        text = "".join(traceback.format_exception_only(error))  # ``str`` fails if the JVM has gone.
        if found := re.search(rf"^{InputError.__module__}\.InputError: (.*)$", text, re.MULTILINE):
            raise InputError(found[1]) from None
        if found := re.search(r"\.ReplacedError: (.*)$", text, re.MULTILINE):
            raise ReplacedError(found[1]) from None
        if "No space left on device" in text:
            raise OSError(errno.ENOSPC, "No space left on device") from None
        if found := re.search(r"^(?:FileNotFoundError|PermissionError): (.*)$", text, re.MULTILINE):
            raise InputError(
                f"A task failed: {found[1]}. Every executor must be able to read the corpus and to write "
                "to the run, by a URI or on a mount that all machines share."
            ) from None
        if isinstance(error, ConnectionError) or re.search(_JVM_FAILED, text):
            raise ConnectionError(
                "Spark ended in the middle of a job. Unless it was stopped from outside, the likely "
                "cause is lack of memory. Raise spark.driver.memory, or on a cluster "
                "spark.executor.memory, with --conf. To keep Spark's log, set ADDCOMP_SPARK_LOG to a "
                "file name"
            ) from error
        raise

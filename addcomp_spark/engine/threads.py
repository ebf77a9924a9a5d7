"""The engine that runs tasks on the driver's cores, for work that releases the GIL."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Gather, Item, Regroup, Result, Scatter

# How long a thread waits for the GIL. At Python's 5 ms, one that makes many short native calls would starve.
_SWITCH_SECONDS = 0.0002


@dataclass(frozen=True)
class ThreadEngine:
    """Its shuffle is held in memory, so that suits small inputs only."""

    threads: int | None = None  # by default, one for each core

    @property
    def cores(self) -> int:
        return self.threads or machine.cores()

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        return list(self._results(items, work))

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item],
        buckets: int,
        gather: Gather[Result],
        regroup: Regroup | None = None,
    ) -> list[Result]:
        if regroup:
            regrouped = self.map_shuffle(items, scatter, buckets, lambda *bucket: list(regroup(*bucket)))
            return self.map_shuffle(regrouped, iter, buckets, gather)
        received: list[list[Any]] = [[] for _ in range(buckets)]
        for done, sent in enumerate(self._results(items, lambda item: list(scatter(item))), 1):
            for bucket, piece in sent:
                received[bucket].append(piece)
            progress.advance(done, 2 * len(items))
        totals = []
        for total in self._results(range(buckets), lambda bucket: gather(bucket, iter(received[bucket]))):
            totals.append(total)
            progress.advance(buckets + len(totals), 2 * buckets)
        return totals

    def _results(self, items: Sequence[Item], work: Callable[[Item], Result]) -> Iterator[Result]:
        with ThreadPoolExecutor(self.cores) as pool:
            yield from pool.map(work, items)


DRIVER = ThreadEngine()


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return DRIVER.map(list(items), work)


@contextmanager
def in_background(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Do the work on another thread during the block, whose end waits for it."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(1) as pool:
            yield pool.submit(work)
    finally:
        sys.setswitchinterval(interval)


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """The results in order. No more than ``threads`` of them are running or waiting at a time."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            if len(pending) == threads:
                yield pending.popleft().result()
            pending.append(pool.submit(work, item))
        while pending:
            yield pending.popleft().result()

"""The engine that runs tasks on the driver's cores, for work that releases the GIL."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Gather, Item, Piece, Regroup, Result, Scatter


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
        scatter: Scatter[Item, Piece],
        buckets: int,
        gather: Gather[Piece, Result],
    ) -> list[Result]:
        received: list[list[Piece]] = [[] for _ in range(buckets)]
        for done, sent in enumerate(self._results(items, lambda item: list(scatter(item))), 1):
            for bucket, piece in sent:
                received[bucket].append(piece)
            progress.advance(done, 2 * len(items))
        totals = []
        for total in self._results(range(buckets), lambda bucket: gather(bucket, iter(received[bucket]))):
            totals.append(total)
            progress.advance(buckets + len(totals), 2 * buckets)
        return totals

    def map_shuffle_twice(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item, Any],
        regroup: Regroup,
        buckets: int,
        gather: Gather[Any, Result],
    ) -> list[Result]:
        sent = self.map_shuffle(items, scatter, buckets, lambda bucket, pieces: list(regroup(bucket, pieces)))
        return self.map_shuffle(sent, iter, buckets, gather)

    def _results(self, items: Sequence[Item], work: Callable[[Item], Result]) -> Iterator[Result]:
        with ThreadPoolExecutor(self.cores) as pool:
            yield from pool.map(work, items)


DRIVER = ThreadEngine()


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return DRIVER.map(list(items), work)

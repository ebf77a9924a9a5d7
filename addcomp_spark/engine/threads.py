"""The engine that runs tasks on the driver's cores, for work that releases the GIL."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from addcomp_spark import machine
from addcomp_spark.engine.base import Gather, Item, Piece, Regroup, Result, Scatter


@dataclass(frozen=True)
class ThreadEngine:
    """Its shuffle is held in memory, so that suits small inputs only."""

    cores: int = field(default_factory=machine.cores)

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        with ThreadPoolExecutor(self.cores) as pool:
            return list(pool.map(work, items))

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item, Piece],
        buckets: int,
        gather: Gather[Piece, Result],
    ) -> list[Result]:
        received: list[list[Piece]] = [[] for _ in range(buckets)]
        for sent in self.map(items, lambda item: list(scatter(item))):
            for bucket, piece in sent:
                received[bucket].append(piece)
        return self.map(range(buckets), lambda bucket: gather(bucket, iter(received[bucket])))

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


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return ThreadEngine().map(list(items), work)

"""The one pass over the stored tokens. Several counters share a read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from addcomp_spark import machine
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.counting.shards import Shard, divide
from addcomp_spark.engine.placement import COUNTING, SEARCHING, choose_engine
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats


class Counter(Protocol):
    """What to find in a shard, and how the findings add up. It travels to the tasks, so it must pickle."""

    def buckets(self, shards: int, cores: int) -> Sequence[Any]:
        """What each reducer is to add up, such as a run of targets."""

    def count(self, shard: Shard, buckets: Sequence[Any]) -> Iterable[Any]:
        """In a task: the shard's piece for each bucket in turn, or None if it has nothing for one."""

    def add(self, bucket: Any, pieces: Iterator[Any]) -> Any:
        """In a reducer: a bucket's total. It goes to the driver, so write a large one to a file."""

    def finish(self, totals: list[Any], /) -> Any:
        """On the driver: the result, from the total of each bucket."""


def scan(
    store: RunStore,
    counters: Sequence[Counter],
    blocks: Sequence[StoredBlock] | None = None,
    *,
    is_light: bool = False,
) -> list[Any]:
    """The result of each counter on the run's tokens, or on other ``blocks``.

    A scan that ``is_light`` finds little enough for the driver to hold, and so needs Spark only on a cluster.
    """
    if not counters:
        return []
    blocks = stored_blocks(store) if blocks is None else blocks
    engine = choose_engine(store.engine, SEARCHING if is_light else COUNTING, sum(b.tokens for b in blocks))
    shards = divide(blocks, engine.cores, machine.is_memory_tight() and not store.engine.is_cluster)
    plans = [counter.buckets(len(shards), engine.cores) for counter in counters]
    reducers = [(counter, bucket) for counter, plan in zip(counters, plans, strict=True) for bucket in plan]

    def scatter(stored: Sequence[StoredBlock]) -> Iterator[tuple[int, Any]]:
        shard, first = Shard(stored), 0
        for counter, plan in zip(counters, plans, strict=True):
            for number, piece in enumerate(counter.count(shard, plan), first):
                if piece is not None:
                    yield number, piece
            first += len(plan)
        del shard
        machine.release_memory()

    def gather(number: int, pieces: Iterator[Any]) -> Any:
        counter, bucket = reducers[number]
        total = counter.add(bucket, pieces)
        machine.release_memory()
        return total

    machine.release_memory()  # The driver is about to wait.
    totals = iter(engine.map_shuffle(shards, scatter, len(reducers), gather))
    return [
        counter.finish(list(islice(totals, len(plan)))) for counter, plan in zip(counters, plans, strict=True)
    ]


@dataclass(frozen=True)
class CountedStage:
    """A stage that is made by counting. Both functions are given its working folder."""

    stage: Stage
    counters: Callable[[Location], Sequence[Counter]]
    # Takes the counters' results too, and returns the stage's statistics.
    finish: Callable[[Location, list[Any]], Stats]


def store_counted(store: RunStore, stages: Sequence[CountedStage], *, overwrite: bool = False) -> None:
    """Ensure the stages. Those that are missing share one scan."""
    by_name = {counted.stage.name: counted for counted in stages}

    def build(folders: dict[str, Location]) -> list[Stats]:
        counters = {name: by_name[name].counters(folder) for name, folder in folders.items()}
        together = [counter for own in counters.values() for counter in own]
        results = iter(scan(store, together))
        return [
            by_name[name].finish(folders[name], list(islice(results, len(own))))
            for name, own in counters.items()
        ]

    store.ensure_together([counted.stage for counted in stages], build, overwrite=overwrite)

"""Dividing the reading among tasks. Blocks depend on the files alone, never on the cores."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from addcomp_spark.corpus import chunks
from addcomp_spark.corpus.formats.converted import Converted
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.passages import Passage, Split
from addcomp_spark.corpus.sources import Source
from addcomp_spark.text.rules import Tokenization

# Plain text of this size makes a block of about three million tokens.
CHUNK_BYTES = 16 << 20
# A small corpus is cut finer, to reach several cores, but a chunk must be worth starting a task for.
_MIN_CHUNKS = 16
_MIN_WORK = 8 << 20
# About a minute of one core, in bytes of format `tokens`.
_TASK_WORK = 2 << 30
_TASKS_PER_CORE = 3
_QUICK_WORK = 6 * CHUNK_BYTES


@dataclass(frozen=True)
class Batch:
    """One large split, each of whose passages makes a block, or small ones that share their blocks."""

    splits: list[Split]

    @property
    def work(self) -> int:
        return sum(split.work for split in self.splits)

    @property
    def is_quick(self) -> bool:
        """Whether it takes a few seconds at most."""
        return self.work <= _QUICK_WORK

    def blocks(self) -> Iterator[list[Passage]]:
        held: list[Passage] = []
        size = 0
        for passage in (passage for split in self.splits for passage in split.passages()):
            held.append(passage)
            size += len(passage.lines)
            if len(self.splits) == 1 or size >= CHUNK_BYTES:
                yield held
                held, size = [], 0
        if held:
            yield held


def total_work(sources: Sequence[Source]) -> int:
    """In bytes of format `tokens`."""
    return sum(source.text_bytes * source.format.slowness for source in sources)


def plan_batches(sources: Sequence[Source], cores: int) -> list[Batch]:
    total = max(1, total_work(sources))
    batches: list[Batch] = []
    filling: dict[Tokenization, tuple[Batch, int]] = {}
    for index, source in enumerate(sources):
        for split in _splits(index, source, total, cores):
            capacity, kind = split.chunk_bytes * source.format.slowness, source.format.tokenization
            batch, work = filling.get(kind, (None, 0))
            if split.work * split.stride > capacity // 2:
                batches.append(Batch([split]))
            elif batch and work + split.work <= capacity:
                batch.splits.append(split)
                filling[kind] = batch, work + split.work
            else:
                batches.append(Batch([split]))
                filling[kind] = batches[-1], split.work
    return batches


def plan_tasks(batches: Sequence[Batch], cores: int) -> list[list[Batch]]:
    """The batches of each task."""
    total = sum(batch.work for batch in batches)
    wanted = max(min(cores * _TASKS_PER_CORE, -(-total // (4 * _MIN_WORK))), cores, total // _TASK_WORK)
    return _balanced(batches, min(len(batches), -(-wanted // cores) * cores))


def _splits(index: int, source: Source, total: int, cores: int) -> Iterator[Split]:
    slowness = source.format.slowness
    chunk_bytes = min(CHUNK_BYTES, max(_MIN_WORK, total // _MIN_CHUNKS) // slowness)
    segments = chunks.segment_count(source, chunk_bytes)
    parts: Sequence[tuple[int | None, int]] = [(None, source.text_bytes)]
    if isinstance(source.format, Parquet):
        parts = list(enumerate(source.format.group_sizes))
    elif chunks.is_seekable(source) and segments > 1:
        size = source.text_bytes // segments
        yield from (Split(index, source, chunk_bytes, size * slowness, part) for part in range(segments))
        return
    for part, size in parts:
        stride = max(1, min(size // chunk_bytes, round(cores * size * slowness / total)))
        if isinstance(source.format, Converted):  # Each turn would repeat the conversion.
            stride = 1
        for turn in range(stride):
            yield Split(index, source, chunk_bytes, size * slowness // stride, part, turn, stride)


def _balanced(batches: Sequence[Batch], count: int) -> list[list[Batch]]:
    tasks: list[list[Batch]] = [[] for _ in range(count)]
    loads = [(0, number) for number in range(count)]
    for batch in sorted(batches, key=lambda batch: -batch.work):
        load, number = loads[0]
        tasks[number].append(batch)
        heapq.heapreplace(loads, (load + batch.work + 1, number))
    return tasks

"""Dividing the reading among tasks. Blocks depend on the files alone, never on the cores."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

import numpy as np

from addcomp_spark.corpus import chunks, decoding
from addcomp_spark.corpus.formats.base import BLANK_LINE, Malformed
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.rules import Tokenization
from addcomp_spark.corpus.sources import Source, blaming, refuse_damage

# Plain text of this size makes a block of about blocks.BLOCK_TOKENS.
CHUNK_BYTES = 16 << 20
PSEUDO_DOCUMENT_SENTENCES = 100
# A small corpus is cut finer, to reach several cores, but a chunk must be worth starting a task for.
_FEWEST_CHUNKS = 16
_LEAST_WORK = 8 << 20
# About a minute of one core, in bytes of format `tokens`.
_TASK_WORK = 2 << 30
_TASKS_PER_CORE = 3


@dataclass(frozen=True)
class Passage:
    """Sentence lines, with their place in the corpus."""

    place: tuple[int, ...]
    lines: bytes
    source: Source
    damaged_lines: int = 0
    # What the file calls its documents, such as articles' titles: each from that byte of ``lines`` onward.
    labels: Sequence[tuple[int, str]] = ()
    textless_records: int = 0


@dataclass(frozen=True)
class Split:
    """Part of the corpus's ``index``th file: a segment or row group, or else all of it.

    What cannot be entered in the middle, such as gzip, is shared by ``stride`` splits. Each unpacks all of it
    but parses only its own turn of the chunks. That ends as soon as unpacking once and shuffling the text
    would, and needs no disk.
    """

    index: int
    source: Source
    chunk_bytes: int
    work: int
    part: int | None = None
    turn: int = 0
    stride: int = 1

    def passages(self) -> Iterator[Passage]:
        with blaming(self.source.file):
            if isinstance(self.source.format, Parquet):
                yield from self._rows(self.source.format)
            elif self.part is not None:
                yield self._parsed(self.part, chunks.chunk_at(self.source, self.part, self.chunk_bytes))
            else:
                for number, chunk in chunks.chunks_in_turn(
                    self.source, self.chunk_bytes, self.turn, self.stride
                ):
                    yield self._parsed(number, chunk)

    def _parsed(self, number: int, chunk: bytes) -> Passage:
        format_ = self.source.format
        chunk, damaged = decoding.cleaned(chunk)
        if damaged and format_.options.encoding is None:
            raise refuse_damage(self.source.file, self.source.encoding)
        try:
            lines, labels, textless = format_.sentence_lines(chunk)
        except Malformed as error:
            if error.line:
                error.line += sum(earlier.count(b"\n") for earlier in self._chunks_before(number))
            raise
        if format_.may_lack_documents and not any(offset for offset, _ in labels):
            lines = _with_documents(lines)
        return Passage((self.index, number), lines, self.source, damaged, labels, textless)

    def _chunks_before(self, number: int) -> Iterator[bytes]:
        if self.part is not None:
            return (chunks.chunk_at(self.source, earlier, self.chunk_bytes) for earlier in range(number))
        numbered = chunks.chunks_in_turn(self.source, self.chunk_bytes)
        return (chunk for _, chunk in takewhile(lambda pair: pair[0] < number, numbered))

    def _rows(self, parquet: Parquet) -> Iterator[Passage]:
        assert self.part is not None
        for number, batches in enumerate(parquet.chunks(self.source.file, self.part, self.chunk_bytes)):
            if number % self.stride == self.turn:
                lines, labels, textless = parquet.chunk_lines(batches)
                yield Passage((self.index, self.part, number), lines, self.source, 0, labels, textless)


@dataclass(frozen=True)
class Batch:
    """One large split, each of whose passages makes a block, or small ones that share their blocks."""

    splits: list[Split]

    @property
    def work(self) -> int:
        return sum(split.work for split in self.splits)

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


def plan_tasks(sources: Sequence[Source], cores: int) -> list[list[Batch]]:
    """The batches of each task."""
    total = max(1, sum(source.text_bytes * source.format.slowness for source in sources))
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
    wanted = max(min(cores * _TASKS_PER_CORE, -(-total // (4 * _LEAST_WORK))), cores, total // _TASK_WORK)
    return _balanced(batches, min(len(batches), -(-wanted // cores) * cores))


def _splits(index: int, source: Source, total: int, cores: int) -> Iterator[Split]:
    slowness = source.format.slowness
    chunk_bytes = min(CHUNK_BYTES, max(_LEAST_WORK, total // _FEWEST_CHUNKS) // slowness)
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
        for turn in range(stride):
            yield Split(index, source, chunk_bytes, size * slowness // stride, part, turn, stride)


def _balanced(batches: list[Batch], count: int) -> list[list[Batch]]:
    tasks: list[list[Batch]] = [[] for _ in range(count)]
    loads = [(0, number) for number in range(count)]
    for batch in sorted(batches, key=lambda batch: -batch.work):
        load, number = loads[0]
        tasks[number].append(batch)
        heapq.heapreplace(loads, (load + batch.work + 1, number))
    return tasks


def _with_documents(lines: bytes) -> bytes:
    """Text that marks no documents is cut into pseudo-documents, so that it can be halved fairly."""
    lines = lines.strip()
    if BLANK_LINE.search(lines):
        return lines
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    cuts = [0, *ends[PSEUDO_DOCUMENT_SENTENCES - 1 :: PSEUDO_DOCUMENT_SENTENCES].tolist(), len(lines)]
    return b"\n".join(lines[start:end] for start, end in pairwise(cuts))

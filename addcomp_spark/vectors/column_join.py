"""The join by groups of columns, for executors, and for parts that outgrow the driver's memory.

Every measure is a sum over the contexts. So the stored rows are read once and split into ranges of columns,
as packed counts, and every triple is measured on each range.

Sending the parts' rows to each partition of phrases would repeat most of the work in every task, since any
few thousand phrases hold most of the common words.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import map_ahead
from addcomp_spark.vectors.column_groups import PackedRows, even_ranges, pack_by_columns
from addcomp_spark.vectors.sources import BYTES_PER_CELL, RowSource, in_tasks
from addcomp_spark.vectors.stacking import stack_rows
from addcomp_spark.vectors.triples import JoinPlan, SomeSums, Sums, add_up

# Of all sources in one task. It holds them packed, and the parts' also at 12 bytes a cell.
MAX_GROUP_CELLS = 120_000_000
# Every task goes through all the triples, which does not pay for fewer cells.
MIN_GROUP_CELLS = 10_000_000
# On the driver, the packed counts may take this share of what it holds, and one group's parts the rest.
_PACKED_SHARE, _BYTES_PER_PACKED_CELL = 0.75, 2.2
# The ranges of columns are chosen from so many rows of about so many partitions.
_SAMPLE_ROWS, _SAMPLE_PARTITIONS = 100, 6
_PHRASES = 0

# The number of a source, and the wanted ids in one of its partitions.
_Partition = tuple[int, np.ndarray]


class _Piece(NamedTuple):
    """One group's share of a stored partition."""

    order: tuple[int, int]  # the number of its source, and its first id
    ids: np.ndarray
    totals: np.ndarray  # of the whole rows
    rows: PackedRows


@dataclass(frozen=True)
class _ColumnJoin:
    sources: Sequence[RowSource]  # the phrases, and then the parts
    plan: JoinPlan
    stops: Sequence[int]  # where each group's columns end

    @staticmethod
    def of(
        phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, groups: int
    ) -> tuple[_ColumnJoin, list[_Partition]]:
        sources, wanted = zip((phrases, plan.phrase_ids), *plan.wanted_parts(parts), strict=True)
        partitions = [
            (number, held)
            for number, source in enumerate(sources)
            for part in source.counts.parts
            if len(held := part.among(wanted[number]))
        ]
        sampled = partitions[:: max(1, len(partitions) // _SAMPLE_PARTITIONS)]
        stops = even_ranges((sources[n].counts.rows(ids[-_SAMPLE_ROWS:]) for n, ids in sampled), groups)
        return _ColumnJoin(sources, plan, stops), partitions

    def split(self, partition: _Partition, groups: slice = slice(None)) -> list[_Piece]:
        """A piece for each of these groups."""
        number, ids = partition
        rows = self.sources[number].counts.rows(ids)
        totals = self.sources[number].totals(rows, ids)
        pieces = [_Piece((number, ids[0]), ids, totals, own) for own in pack_by_columns(rows, self.stops)]
        return pieces[groups]

    def measure(self, pieces: Iterable[_Piece], threads: int) -> Iterator[SomeSums]:
        """From all the pieces of one group."""
        ordered = sorted(pieces, key=attrgetter("order"))
        of_phrases = [piece for piece in ordered if piece.order[0] == _PHRASES]
        of_parts = ordered[len(of_phrases) :]
        cells = sum(len(piece.rows.small) for piece in of_parts)
        held = stack_rows(map_ahead(self._prepared, of_parts, threads), of_parts[0].rows.width, cells)
        yield from self.plan.of_all_parts(held, threads)
        yield from map_ahead(partial(self._of_phrases, held), of_phrases, threads)

    def _prepared(self, piece: _Piece) -> csr_array:
        return self.sources[piece.order[0]].prepare(piece.rows.unpack(), piece.totals)

    def _of_phrases(self, held: csr_array, piece: _Piece) -> SomeSums:
        return self.plan.of_phrases(held, self._prepared(piece), piece.ids)


def join_packed(
    phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, part_cells: int, allowed: float
) -> Iterator[SomeSums]:
    """On the driver, in ``allowed`` bytes. Only if the packed counts do not fit are they read again."""
    packed = (phrases.counts.cells + part_cells) * _BYTES_PER_PACKED_CELL
    passes = int(np.ceil(packed / (allowed * _PACKED_SHARE)))
    groups = max(passes, int(np.ceil(part_cells * BYTES_PER_CELL / (allowed - packed / passes))))
    if passes > 1:
        message = "The counts need about %s and may take %s (see --memory), so they are read in %d passes"
        progress.log.info(message, *map(machine.format_size, (packed, allowed * _PACKED_SHARE)), passes)
    join, partitions = _ColumnJoin.of(phrases, parts, plan, groups)
    threads = min(source.threads() for source in join.sources)
    for first in progress.in_turn(range(passes)):
        split = partial(join.split, groups=slice(first, None, passes))
        by_group = list(zip(*map_ahead(split, partitions, threads), strict=True))
        for _ in progress.in_turn(range(len(by_group))):
            yield from join.measure(by_group.pop(), threads)


def join_on_executors(phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, engine: Engine) -> Sums:
    """One shuffle gives each task a group. A second adds up their sums, which are too many for the driver."""
    cores = engine.cores
    groups = _count_groups(sum(source.counts.cells for source in (phrases, *parts)), cores)
    join, partitions = _ColumnJoin.of(phrases, parts, plan, groups)

    def scatter(own: Sequence[_Partition]) -> Iterator[tuple[int, _Piece]]:
        for partition in own:
            yield from enumerate(join.split(partition))

    def measure(group: int, pieces: Iterator[_Piece]) -> Iterator[tuple[int, tuple[int, Sums]]]:
        sums = add_up(len(plan), join.measure(pieces, threads=1))
        machine.release_memory()
        for bucket, chosen in enumerate(np.array_split(np.arange(len(plan)), groups)):
            yield bucket, (group, {name: values[chosen] for name, values in sums.items()})

    buckets = engine.map_shuffle(in_tasks(partitions, cores), scatter, groups, _add_groups, regroup=measure)
    return {name: np.concatenate([sums[name] for sums in buckets]) for name in buckets[0]}


def _count_groups(cells: int, cores: int) -> int:
    """Whole waves of tasks, unless the work is too little for that."""
    waves = int(np.ceil(cells / (MAX_GROUP_CELLS * cores)))
    return max(1, min(waves * cores, cells // MIN_GROUP_CELLS))


def _add_groups(_: int, pieces: Iterator[tuple[int, Sums]]) -> Sums:
    """In a fixed order, so that rounding is the same every time."""
    ordered = [sums for _, sums in sorted(pieces, key=itemgetter(0))]
    return {name: np.sum([sums[name] for sums in ordered], axis=0) for name in ordered[0]}

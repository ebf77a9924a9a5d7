"""The join on executors, where each stored cell is read and transformed once, however many tasks there are.

A first shuffle gives each task one range of columns of all the rows, as packed counts, on which it measures
every triple. A second adds up the groups' sums, which together are too large for the driver.

Sending the parts' rows to each partition of phrases would repeat most of the work in every task, since any
few thousand phrases hold most of the common words.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.engine.base import Engine
from addcomp_spark.vectors.column_groups import PackedRows, even_ranges, pack_by_columns
from addcomp_spark.vectors.sources import RowSource, in_tasks
from addcomp_spark.vectors.stacking import stack_rows
from addcomp_spark.vectors.triples import JoinPlan, SomeSums, Sums, add_up

# Of all sources in one task. It holds them packed, and the parts' also at 12 bytes a cell.
MAX_GROUP_CELLS = 120_000_000
# Every task goes through all the triples, which does not pay for fewer cells.
MIN_GROUP_CELLS = 10_000_000
# The ranges of columns are chosen from so many rows of about so many partitions.
_SAMPLE_ROWS, _SAMPLE_PARTITIONS = 100, 6
_PHRASES = 0


class _Piece(NamedTuple):
    """One group's share of a stored partition."""

    order: tuple[int, int]  # the number of its source, and its first id
    ids: np.ndarray
    totals: np.ndarray  # of the whole rows
    rows: PackedRows


def join_on_executors(phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, engine: Engine) -> Sums:
    sources, wanted = zip((phrases, plan.phrase_ids), *plan.wanted_parts(parts), strict=True)
    partitions = [
        (number, held)
        for number, source in enumerate(sources)
        for part in source.counts.parts
        if len(held := part.among(wanted[number]))
    ]
    cores = engine.cores
    groups = _count_groups(sum(source.counts.cells for source in sources), cores)
    sampled = partitions[:: max(1, len(partitions) // _SAMPLE_PARTITIONS)]
    stops = even_ranges((sources[n].counts.rows(ids[-_SAMPLE_ROWS:]) for n, ids in sampled), groups)

    def scatter(own: Sequence[tuple[int, np.ndarray]]) -> Iterator[tuple[int, _Piece]]:
        for number, ids in own:
            rows = sources[number].counts.rows(ids)
            totals = sources[number].totals(rows, ids)
            for group, packed in enumerate(pack_by_columns(rows, stops)):
                yield group, _Piece((number, ids[0]), ids, totals, packed)

    def measure(group: int, pieces: Iterator[_Piece]) -> Iterator[tuple[int, tuple[int, Sums]]]:
        sums = add_up(len(plan), _measure(sources, plan, sorted(pieces, key=attrgetter("order"))))
        machine.release_memory()
        for bucket, chosen in enumerate(np.array_split(np.arange(len(plan)), groups)):
            yield bucket, (group, {name: values[chosen] for name, values in sums.items()})

    buckets = engine.map_shuffle(in_tasks(partitions, cores), scatter, groups, _add_groups, regroup=measure)
    return {name: np.concatenate([sums[name] for sums in buckets]) for name in buckets[0]}


def _count_groups(cells: int, cores: int) -> int:
    """Whole waves of tasks, unless the work is too little for that."""
    waves = int(np.ceil(cells / (MAX_GROUP_CELLS * cores)))
    return max(1, min(waves * cores, cells // MIN_GROUP_CELLS))


def _measure(sources: Sequence[RowSource], plan: JoinPlan, pieces: Sequence[_Piece]) -> Iterator[SomeSums]:
    """As on the driver, the parts are held while the phrases stream past."""

    def prepared(piece: _Piece) -> csr_array:
        return sources[piece.order[0]].prepare(piece.rows.unpack(), piece.totals)

    of_parts = [piece for piece in pieces if piece.order[0] != _PHRASES]
    cells = sum(len(piece.rows.small) for piece in of_parts)
    held = stack_rows(map(prepared, of_parts), of_parts[0].rows.width, cells)
    (everything,) = plan.batches(1)
    yield plan.of_parts(held, everything)
    for piece in pieces:
        if piece.order[0] == _PHRASES:
            yield plan.of_phrases(held, prepared(piece), piece.ids)


def _add_groups(_: int, pieces: Iterator[tuple[int, Sums]]) -> Sums:
    """In a fixed order, so that rounding is the same every time."""
    ordered = [sums for _, sums in sorted(pieces, key=itemgetter(0))]
    return {name: np.sum([sums[name] for sums in ordered], axis=0) for name in ordered[0]}

"""The join on executors, where each stored partition is read once, however many tasks there are.

A first shuffle gives each task one group of columns of all the rows, on which it measures every triple. A
second adds up the groups' sums, which together are too large for the driver.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np
from scipy.sparse import csr_array, vstack

from addcomp_spark.engine.base import Engine
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.triples import JoinPlan, Sums, add_up

# A task holds its group twice while it stacks the rows, at 12 bytes a cell.
GROUP_CELLS = 40_000_000
# With fewer cells, a task costs more to start than to run.
LEAST_GROUP_CELLS = 2_000_000
_PHRASES = 0
# The number of a source and a first id, which put the rows in order, and the rows.
_Rows = tuple[tuple[int, int], csr_array]


def join_on_executors(phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, engine: Engine) -> Sums:
    sources, wanted = zip((phrases, plan.phrase_ids), *plan.wanted_parts(parts), strict=True)
    partitions = [
        (number, held)
        for number, source in enumerate(sources)
        for part in source.counts.parts
        if len(held := part.among(wanted[number]))
    ]
    groups = _count_groups(sum(source.counts.cells for source in sources), engine.cores)

    def scatter(partition: tuple[int, np.ndarray]) -> Iterator[tuple[int, _Rows]]:
        number, ids = partition
        for group, rows in enumerate(_by_columns(sources[number].read(ids), groups)):
            yield group, ((number, ids[0]), rows)

    def measure(group: int, pieces: Iterator[_Rows]) -> Iterator[tuple[int, tuple[int, Sums]]]:
        sums = _measure(plan, pieces)
        for run, chosen in enumerate(np.array_split(np.arange(len(plan)), groups)):
            yield run, (group, {name: values[chosen] for name, values in sums.items()})

    runs = engine.map_shuffle_twice(partitions, scatter, measure, groups, _add_groups)
    return {name: np.concatenate([run[name] for run in runs]) for name in runs[0]}


def _count_groups(cells: int, cores: int) -> int:
    """Whole waves of tasks, unless the work is too little for that."""
    waves = int(np.ceil(cells / (GROUP_CELLS * cores)))
    return max(1, min(waves * cores, cells // LEAST_GROUP_CELLS))


def _by_columns(rows: csr_array, groups: int) -> Iterator[csr_array]:
    group_of_cell = (rows.indices % groups).astype(np.min_scalar_type(groups))  # Narrow keys sort quickly.
    ends = np.cumsum(np.bincount(group_of_cell, minlength=groups))
    for cells in np.split(np.argsort(group_of_cell, kind="stable"), ends[:-1]):
        starts = np.searchsorted(cells, rows.indptr).astype(rows.indptr.dtype)
        yield csr_array((rows.data[cells], rows.indices[cells], starts), shape=rows.shape)


def _measure(plan: JoinPlan, pieces: Iterator[_Rows]) -> Sums:
    ordered = sorted(pieces, key=itemgetter(0))
    phrases = vstack([rows for (number, _), rows in ordered if number == _PHRASES], format="csr")
    parts = vstack([rows for (number, _), rows in ordered if number != _PHRASES], format="csr")
    del ordered
    parts = parts.astype(np.float64, copy=False)
    (everything,) = plan.batches(1)
    found = [plan.of_parts(parts, everything), plan.of_phrases(parts, phrases, plan.phrase_ids)]
    return add_up(len(plan), found)


def _add_groups(_: int, pieces: Iterator[tuple[int, Sums]]) -> Sums:
    """In a fixed order, so that rounding is the same every time."""
    ordered = [sums for _, sums in sorted(pieces, key=itemgetter(0))]
    return {name: np.sum([sums[name] for sums in ordered], axis=0) for name in ordered[0]}

"""The one join of phrases' rows with the rows of their parts.

On the driver, the parts' rows are held in memory while the phrases stream past, a partition at a time.
Where they do not fit, and on executors, column_join.py takes them a group of columns at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER, ThreadEngine
from addcomp_spark.vectors.column_join import join_on_executors, join_packed
from addcomp_spark.vectors.sources import BYTES_PER_CELL, RowSource
from addcomp_spark.vectors.stacking import stack_rows
from addcomp_spark.vectors.triples import JoinPlan, Measure, SomeSums, Sums, Triples, add_up

__all__ = ["Measure", "Sums", "Triples", "join"]

# Of the parts that are held at once. Not far above it, a cell's column would take 64 bits.
_MAX_CELLS = 2_000_000_000


def join(
    phrases: RowSource,
    parts: Sequence[RowSource],
    triples: Triples,
    measure: Measure,
    engine: Engine = DRIVER,
) -> Sums:
    """The measure's sums for each triple, of which there must be one.

    Part ids run on from each source to the next.
    """
    plan = JoinPlan(triples, measure)
    if isinstance(engine, ThreadEngine):
        return add_up(len(plan), _on_the_driver(phrases, parts, plan))
    return join_on_executors(phrases, parts, plan, engine)


def _on_the_driver(phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan) -> Iterator[SomeSums]:
    allowed = min(machine.memory_to_hold(), _MAX_CELLS * BYTES_PER_CELL)
    cells = sum(source.counts.cells for source in parts)
    if cells * BYTES_PER_CELL > allowed:  # Many words are in no phrase, so it is worth a closer look.
        cells = sum(source.counts.cells_of(ids) for source, ids in plan.wanted_parts(parts))
    if cells * BYTES_PER_CELL > allowed:
        yield from join_packed(phrases, parts, plan, cells, allowed)
        return
    width = parts[0].read(plan.phrase_ids[:0]).shape[1]
    blocks = (source.map(lambda rows, _: rows, ids) for source, ids in plan.wanted_parts(parts))
    held = stack_rows(chain.from_iterable(blocks), width, cells)
    yield from plan.of_all_parts(held, machine.cores())
    done = 0
    for chosen, sums in phrases.map(partial(plan.of_phrases, held), plan.phrase_ids):
        done += len(chosen)
        progress.advance(done, len(plan))
        yield chosen, sums

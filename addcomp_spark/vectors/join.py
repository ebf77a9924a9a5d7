"""The one join of phrases' rows with the rows of their parts.

On the driver, the parts' rows are held in memory while the phrases stream past, a partition at a time. Every
measure is a sum over the contexts, so parts that outgrow the memory are taken a group of columns at a time.
Neighbouring columns are about as full as each other, so a group has every n-th column.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER, ThreadEngine, map_ahead
from addcomp_spark.vectors.cluster_join import join_on_executors
from addcomp_spark.vectors.products import only_columns
from addcomp_spark.vectors.sources import BYTES_PER_CELL, RowSource
from addcomp_spark.vectors.stacking import stack_rows
from addcomp_spark.vectors.triples import JoinPlan, Measure, SomeSums, Sums, Triples, add_up

__all__ = ["Measure", "Sums", "Triples", "join"]

# Of the parts in one pass. Not far above it, a cell's column would take 64 bits.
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
    needed = cells * BYTES_PER_CELL
    groups = max(1, int(np.ceil(needed / allowed)))
    if groups > 1:
        message = (
            "The word vectors need up to %s and may take %s (see --memory), so they are read in %d passes"
        )
        progress.log.info(message, machine.format_size(needed), machine.format_size(allowed), groups)
    width = parts[0].read(plan.phrase_ids[:0]).shape[1]
    done = 0
    for group in range(groups):
        is_taken = np.arange(width) % groups == group
        for chosen, sums in _in_columns(phrases, parts, plan, is_taken, cells // groups):
            done += len(chosen)
            progress.advance(done, 2 * groups * len(plan))
            yield chosen, sums


def _in_columns(
    phrases: RowSource, parts: Sequence[RowSource], plan: JoinPlan, is_taken: np.ndarray, expected_cells: int
) -> Iterator[SomeSums]:
    def narrowed(rows: csr_array, _: object = None) -> csr_array:
        return only_columns(rows, is_taken)

    blocks = (block for source, ids in plan.wanted_parts(parts) for block in source.map(narrowed, ids))
    held = stack_rows(blocks, len(is_taken), expected_cells)
    yield from map_ahead(partial(plan.of_parts, held), plan.batches(2 * machine.cores()), machine.cores())
    yield from phrases.map(lambda rows, ids: plan.of_phrases(held, narrowed(rows), ids), plan.phrase_ids)

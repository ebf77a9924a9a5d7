"""The one join of phrases' rows with the rows of their parts.

The parts' rows are held in memory while the phrases stream past, a partition at a time. Every measure is a
sum over the contexts, so parts that outgrow the memory are taken a stripe of columns at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine, progress
from addcomp_spark.engine.ahead import map_ahead
from addcomp_spark.engine.base import Engine
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.stacking import stack_rows

# By name, arrays with an entry for each triple.
Sums = dict[str, np.ndarray]

_BYTES_PER_CELL = 12
# The rest is for the partitions under way, and for Spark if it is running.
_PARTS_SHARE_OF_MEMORY = 0.4
_EXECUTOR_BYTES = machine.GIB


@dataclass(frozen=True)
class Triples:
    """Each is a phrase with two parts, which need not be its own."""

    phrase: np.ndarray
    s: np.ndarray
    t: np.ndarray

    def __len__(self) -> int:
        return len(self.phrase)

    def take(self, chosen: np.ndarray | slice) -> Triples:
        return Triples(self.phrase[chosen], self.s[chosen], self.t[chosen])


class Measure(Protocol):
    """Pure functions of rows. ``chosen`` numbers some triples, and ``places`` says where their rows are."""

    def of_parts(self, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        """The sums that need no phrase."""

    def of_phrases(self, phrases: csr_array, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        """The others."""


def join(
    phrases: RowSource,
    parts: Sequence[RowSource],
    triples: Triples,
    measure: Measure,
    executors: Engine | None = None,
) -> Sums:
    """The measure's sums for each triple, of which there must be one.

    Part ids run on from each source to the next. The driver's threads do the work, unless ``executors`` do.
    """
    allowed = _EXECUTOR_BYTES if executors else machine.memory() * _PARTS_SHARE_OF_MEMORY
    needed = sum(source.counts.cells for source in parts) * _BYTES_PER_CELL
    stripes = max(1, int(np.ceil(needed / allowed)))
    if stripes > 1:
        message = "The word vectors need up to %.1f GiB and may take %.1f, so they are read in %d stripes"
        progress.log.info(message, needed / machine.GIB, allowed / machine.GIB, stripes)
    groups = min(len(triples), -(-executors.cores // stripes)) if executors else 1
    tasks = [
        _Task(phrases, parts, measure, stripe, stripes, threads=1 if executors else None)
        for stripe in range(stripes)
    ]
    by_phrase = np.array_split(np.argsort(triples.phrase, kind="stable"), groups)
    work = [(task, triples.take(chosen), chosen) for task in tasks for chosen in by_phrase]
    totals: Sums = {}
    results = executors.map(work, _run_whole) if executors else starmap(_Task.run, work)
    for chosen, sums in chain.from_iterable(results):
        _add(totals, len(triples), chosen, sums)
    return totals


def _run_whole(work: tuple[_Task, Triples, np.ndarray]) -> list[tuple[np.ndarray, Sums]]:
    task, triples, chosen = work
    return list(task.run(triples, chosen))


def _add(totals: Sums, size: int, chosen: np.ndarray, sums: Sums) -> None:
    for name, values in sums.items():
        if name not in totals:
            totals[name] = np.zeros((size, *values.shape[1:]))
        totals[name][chosen] += values


@dataclass(frozen=True)
class _Task:
    """The join within one stripe of columns."""

    phrases: RowSource
    parts: Sequence[RowSource]
    measure: Measure
    stripe: int
    stripes: int
    threads: int | None

    def run(self, triples: Triples, chosen: np.ndarray) -> Iterator[tuple[np.ndarray, Sums]]:
        """The sums of some triples at a time. ``triples`` are sorted by phrase."""
        used = np.union1d(triples.s, triples.t)
        parts = self._load(used)
        s, t = np.searchsorted(used, triples.s), np.searchsorted(used, triples.t)

        def of_parts(some: np.ndarray) -> tuple[np.ndarray, Sums]:
            places = Triples(triples.phrase[some], s[some], t[some])
            return chosen[some], self.measure.of_parts(parts, places, chosen[some])

        def of_phrases(rows: csr_array, ids: np.ndarray) -> tuple[np.ndarray, Sums]:
            some = slice(*np.searchsorted(triples.phrase, [ids[0], ids[-1] + 1]))
            places = Triples(np.searchsorted(ids, triples.phrase[some]), s[some], t[some])
            progress.advance(self.stripe * len(triples) + some.start, self.stripes * len(triples))
            return chosen[some], self.measure.of_phrases(self._in_stripe(rows), parts, places, chosen[some])

        # Triples with the same parts are kept together, so that a measure can work those out once.
        threads = self.threads or machine.cores()
        batches = np.array_split(np.lexsort((t, s)), min(len(triples), 2 * threads))
        yield from map_ahead(of_parts, batches, threads)
        yield from self.phrases.map(of_phrases, np.unique(triples.phrase), self.threads)

    def _load(self, used: np.ndarray) -> csr_array:
        def blocks() -> Iterator[csr_array]:
            first = 0
            for source in self.parts:
                yield from source.map(lambda rows, _: self._in_stripe(rows), used - first, self.threads)
                first += len(source)

        width = self.parts[0].read(used[:0]).shape[1]
        return stack_rows(blocks(), width, sum(source.counts.cells for source in self.parts))

    def _in_stripe(self, rows: csr_array) -> csr_array:
        """Neighbouring columns are about as full as each other, so interleaved stripes are of even size."""
        if self.stripes == 1:
            return rows
        cells = np.flatnonzero(rows.indices % self.stripes == self.stripe)
        starts = np.searchsorted(cells, rows.indptr).astype(rows.indptr.dtype)
        return csr_array((rows.data[cells], rows.indices[cells], starts), shape=rows.shape)

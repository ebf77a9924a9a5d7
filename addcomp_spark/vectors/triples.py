"""Phrases with their two parts, and measuring them once their rows are at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.engine.threads import map_ahead
from addcomp_spark.vectors.sources import RowSource

# By name, arrays with an entry for each triple.
Sums = dict[str, np.ndarray]
# The numbers of some triples, and their sums.
SomeSums = tuple[np.ndarray, Sums]

# What a triple's sums take, with their temporaries, until they are reduced to its figures.
_BYTES_PER_TRIPLE = 1500
_SUMS_SHARE_OF_MEMORY = 0.1
_MIN_TRIPLES = 20_000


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

    def batches(self) -> list[np.ndarray]:
        """The triples' numbers, in as few joins as the memory allows. Each joins a run of the phrases."""
        most = max(_MIN_TRIPLES, int(machine.memory() * _SUMS_SHARE_OF_MEMORY / _BYTES_PER_TRIPLE))
        return np.array_split(np.argsort(self.phrase, kind="stable"), -(-len(self) // most))


class Measure(Protocol):
    """Pure functions of rows. ``chosen`` numbers some triples, and ``indices`` says where their rows are."""

    def of_parts(self, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """The sums that need no phrase."""

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """The others."""


class JoinPlan:
    """Which rows a join reads, and where each triple's are. Threads and executors measure through it."""

    def __init__(self, triples: Triples, measure: Measure) -> None:
        self.phrase_ids = np.unique(triples.phrase)
        self._part_ids = np.union1d(triples.s, triples.t)
        self._measure = measure
        self._numbers = np.argsort(triples.phrase, kind="stable")
        s, t = np.searchsorted(self._part_ids, [triples.s, triples.t])
        self._triples = Triples(triples.phrase, s, t).take(self._numbers)

    def __len__(self) -> int:
        return len(self._triples)

    def wanted_parts(self, parts: Sequence[RowSource]) -> list[tuple[RowSource, np.ndarray]]:
        """Each source, with its own ids of the parts. Those that it does not hold are out of its range."""
        firsts = np.cumsum([0, *map(len, parts[:-1])])
        return [(source, self._part_ids - first) for source, first in zip(parts, firsts, strict=True)]

    def of_all_parts(self, parts: csr_array, threads: int) -> Iterator[SomeSums]:
        """Triples with the same parts are kept together, so that a measure can work those out once."""

        def of_batch(batch: np.ndarray) -> SomeSums:
            chosen = self._numbers[batch]
            return chosen, self._measure.of_parts(parts, self._triples.take(batch), chosen)

        order = np.lexsort((self._triples.t, self._triples.s))
        batches = np.array_split(order, min(len(self), 1 if threads == 1 else 2 * threads))
        return map_ahead(of_batch, batches, threads)

    def of_phrases(self, parts: csr_array, phrases: csr_array, ids: np.ndarray) -> SomeSums:
        """``phrases`` are the rows of ``ids``, which is a run of ``phrase_ids``."""
        some = slice(*np.searchsorted(self._triples.phrase, [ids[0], ids[-1] + 1]))
        triples, chosen = self._triples.take(some), self._numbers[some]
        indices = Triples(np.searchsorted(ids, triples.phrase), triples.s, triples.t)
        return chosen, self._measure.of_phrases(phrases, parts, indices, chosen)


def add_up(size: int, found: Iterable[SomeSums]) -> Sums:
    totals: Sums = {}
    for chosen, sums in found:
        for name, values in sums.items():
            if name not in totals:
                totals[name] = np.zeros((size, *values.shape[1:]))
            totals[name][chosen] += values
    return totals

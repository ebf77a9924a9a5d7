"""Finding the bigram targets, by counting a matrix with a row for each s and a column for each t."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.finders import Occurrences
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.counting.targets import Targets, require_within_limit
from addcomp_spark.jit import kernel


def bigram_counter(lexicon: Lexicon, min_count: int, *, ordered: bool) -> MatrixCounter:
    """Gives Λ as ``Targets``, by count descending and then by the ids of s and t."""
    partners = lexicon.counts if ordered else 2 * lexicon.counts
    bigrams = Contexts(lexicon, _PartnerFinder(lexicon, ordered), {None: (0,)}, partners)
    return MatrixCounter(bigrams, partial(_frequent, min_count), _as_targets)


@dataclass(frozen=True)
class _PartnerFinder:
    """For each bigram, the position of its t and the id of its s. Without order, s is the lower id."""

    lexicon: Lexicon
    ordered: bool

    def __call__(self, shard: Shard, gap: int) -> Occurrences:
        stream = shard.stream(self.lexicon, gap)
        positions, words = np.empty(len(stream), np.uint32), np.empty(len(stream), np.int32)
        found = _find_partners(stream, shard.breaks(gap), self.ordered, positions, words)
        return positions[:found], words[:found]


def _frequent(min_count: int, first: int, rows: csr_array) -> np.ndarray:
    cells = np.flatnonzero(rows.data >= min_count)
    s = first + np.searchsorted(rows.indptr, cells, side="right") - 1
    return np.stack([s, rows.indices[cells], rows.data[cells]])


def _as_targets(frequent: list[np.ndarray]) -> Targets:
    s, t, counts = np.concatenate(frequent, axis=1)
    require_within_limit("bigrams", len(counts))
    order = np.lexsort((t, s, -counts))
    return Targets(s[order], t[order], counts[order], np.zeros(len(order), bool))


@kernel
def _find_partners(
    stream: np.ndarray, breaks: np.ndarray, ordered: bool, positions: np.ndarray, words: np.ndarray
) -> int:
    found = 0
    for position in range(1, len(stream)):
        before, word = stream[position - 1], stream[position]
        is_swapped = not ordered and word < before
        positions[found], words[found] = position - is_swapped, word if is_swapped else before
        found += before >= 0 and word >= 0 and not breaks[position]
    return found

"""Counting contexts in two corpora at once, and measuring each shift in the task that adds its counts up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.counting import kernels
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.passages import passages
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import GAP, Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.exploring.shift import Shift, measure_shift
from addcomp_spark.exploring.text_finder import TextFinder
from addcomp_spark.storage.store import RunStore

PARTS = 16  # of each corpus
_IS_B = np.repeat([False, True], PARTS)
# A word with fewer occurrences than this in either corpus has no shift.
LEAST_COUNT = 20
# Its contexts come from equally many occurrences in both corpora, and from no more than this.
MOST_SAMPLED = 1000
# Up to this many occurrences, the driver holds all their contexts in a few hundred MB.
_DRIVER_OCCURRENCES = 10_000_000


@dataclass(frozen=True)
class _BlockOfCorpus(StoredBlock):
    corpus: int  # 0 or 1
    passage_tokens: int


@dataclass(frozen=True)
class _ContextsByPart:
    """A matrix with a row for each text, and a column for each context in each part of each corpus."""

    finder: TextFinder
    contexts: Lexicon
    sampled: np.ndarray  # how many occurrences of each text to take from each corpus, on average
    counts: np.ndarray  # how many there are: a row for each corpus

    @property
    def width(self) -> int:
        return len(self.contexts) * len(_IS_B)

    @property
    def most_pairs(self) -> np.ndarray:
        return self.sampled * 2 * 2 * DEFAULT_WINDOW

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        stream = shard.stream(self.contexts, DEFAULT_WINDOW)
        parts, draws = np.zeros(len(stream), np.int8), np.zeros(len(stream), np.float32)
        parts[stream != GAP], draws[stream != GAP] = self._parts(shard), self._draws(shard)
        places, ids = self.finder(shard, DEFAULT_WINDOW)
        chances = (self.sampled / np.maximum(self.counts, 1)).astype(np.float32)
        is_taken = draws[places] < chances[parts[places] // PARTS, ids]
        positions, starts = kernels.group_positions(places[is_taken], ids[is_taken], len(self.sampled))
        columns = np.where(stream < 0, stream, stream * len(_IS_B) + parts)
        offsets = np.array(KINDS["word"].offsets()[None])
        for bucket in buckets:
            own, extra = starts[bucket.start : bucket.stop + 1], self.finder.lengths[bucket] - 1
            yield kernels.gather(columns, positions, own, offsets, np.zeros_like(offsets), self.width, extra)

    def _parts(self, shard: Shard) -> np.ndarray:
        """For each token."""
        parts = []
        for stored, block in zip(shard.stored, shard.blocks, strict=True):
            assert isinstance(stored, _BlockOfCorpus)
            starts, own = passages(block, self.contexts, stored.passage_tokens, PARTS)
            lengths = np.diff(starts, append=stored.tokens)
            parts.append(np.repeat((stored.corpus * PARTS + own).astype(np.int8), lengths))
        return np.concatenate(parts)

    def _draws(self, shard: Shard) -> np.ndarray:
        """A random number for each token, which does not depend on the shard that its block is in."""
        sizes = [stored.tokens for stored in shard.stored]
        return np.concatenate([np.random.default_rng(size).random(size, np.float32) for size in sizes])


def measure_shifts(
    stores: Sequence[RunStore], finder: TextFinder, counts: np.ndarray, contexts: Lexicon
) -> list[Shift | None]:
    """One for each of the finder's texts. Its telling contexts are ids in ``contexts``."""
    blocks = []
    for corpus, own in enumerate(map(stored_blocks, stores)):
        passage = -(-sum(block.tokens for block in own) // PARTS)
        blocks += [_BlockOfCorpus(block.file, block.tokens, corpus, passage) for block in own]
    sampled = np.minimum(counts.min(axis=0), MOST_SAMPLED)
    sampled[sampled < LEAST_COUNT] = 0
    own_ids = np.full(len(sampled), -1)
    own_ids[: len(finder.words.lexicon)] = contexts.lookup(finder.words.lexicon.words)
    measure = partial(_shifts, contexts.counts / contexts.counts.sum(), own_ids)
    counter = MatrixCounter(_ContextsByPart(finder, contexts, sampled, counts), measure)
    with threadpool_limits(1):  # The products are small, and the tasks keep the cores busy.
        (buckets,) = scan(stores[0], [counter], blocks, is_light=2 * sampled.sum() <= _DRIVER_OCCURRENCES)
    return list(chain.from_iterable(buckets))


def _shifts(usual: np.ndarray, own_ids: np.ndarray, first: int, rows: csr_array) -> list[Shift | None]:
    """A word is no context of its own here, or a change in its frequency would look like a shift."""
    shifts = []
    for own_id, (start, stop) in zip(own_ids[first:], pairwise(rows.indptr), strict=False):
        contexts, parts = np.divmod(rows.indices[start:stop], len(_IS_B))
        kept = contexts != own_id
        shifts.append(_shift(contexts[kept], parts[kept], rows.data[start:stop][kept], usual))
    return shifts


def _shift(contexts: np.ndarray, parts: np.ndarray, cells: np.ndarray, usual: np.ndarray) -> Shift | None:
    if not len(cells):
        return None
    ids, rows = np.unique(contexts, return_inverse=True)
    counts = np.zeros((len(ids), len(_IS_B)))
    counts[rows, parts] = cells
    shift = measure_shift(counts, _IS_B, usual[ids])
    return shift and shift._replace(contexts_a=ids[shift.contexts_a], contexts_b=ids[shift.contexts_b])

"""Counting contexts in two corpora at once, and measuring each shift in the task that adds its counts up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting import kernels
from addcomp_spark.counting.finders import PhraseFinder
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.passages import passages
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import GAP, Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.exploring.shift import Shift, measure_shift

PARTS = 16  # of each corpus
_IS_B = np.repeat([False, True], PARTS)
# A word with fewer occurrences than this in either corpus has no shift.
MIN_COUNT = 20
# Its contexts come from equally many occurrences in both corpora, and from no more than this.
MAX_SAMPLED = 1000
_CONTEXTS = 10_000  # the commonest words
# Up to this many occurrences, the driver holds all their contexts in a few hundred MB.
_DRIVER_OCCURRENCES = 10_000_000


@dataclass(frozen=True)
class _BlockOfCorpus(StoredBlock):
    corpus: int  # 0 or 1
    passage_tokens: int


@dataclass(frozen=True)
class _ContextsByPart:
    """A matrix with a row for each text, and a column for each context in each part of each corpus."""

    finder: PhraseFinder  # of the texts' variants
    text_ids: np.ndarray  # for each variant
    lengths: np.ndarray  # for each text, in words
    contexts: Lexicon
    context_ids: np.ndarray  # for each context, the one that it counts as
    sampled: np.ndarray  # how many occurrences of each text to take from each corpus, on average
    counts: np.ndarray  # how many there are: a row for each corpus

    @property
    def width(self) -> int:
        return len(self.contexts) * len(_IS_B)

    @property
    def max_pairs(self) -> np.ndarray:
        return self.sampled * 2 * 2 * DEFAULT_WINDOW

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        stream = shard.stream(self.contexts, DEFAULT_WINDOW)
        parts, draws = np.zeros(len(stream), np.int8), np.zeros(len(stream), np.float32)
        parts[stream != GAP], draws[stream != GAP] = self._parts(shard), self._draws(shard)
        positions, variants = self.finder(shard, DEFAULT_WINDOW)
        ids = self.text_ids[variants]
        chances = (self.sampled / np.maximum(self.counts, 1)).astype(np.float32)
        is_taken = draws[positions] < chances[parts[positions] // PARTS, ids]
        positions, starts = kernels.group_positions(positions[is_taken], ids[is_taken], len(self.sampled))
        columns = np.where(
            stream < 0, stream, self.context_ids.take(stream, mode="clip") * len(_IS_B) + parts
        )
        offsets = np.array(KINDS["word"].offsets()[None])
        for bucket in buckets:
            own, extra = starts[bucket.start : bucket.stop + 1], self.lengths[bucket] - 1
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


def measure_shifts(sides: Sequence[Subcorpus], table: pa.Table) -> tuple[list[Shift | None], Lexicon]:
    """One for each row of a table of keyness, and the words that their telling contexts are ids of."""
    blocks = []
    for corpus, side in enumerate(sides):
        passage = -(-side.tokens // PARTS)
        for block in side.scan(lambda excerpt: excerpt.stored):
            blocks.append(_BlockOfCorpus(block.file, block.tokens, corpus, passage, sections=block.sections))
    counts = np.array([table["count_a"], table["count_b"]])
    sampled = np.minimum(counts.min(axis=0), MAX_SAMPLED)
    sampled[sampled < MIN_COUNT] = 0

    # A text's windows are counted round those of its variants that have as many words as it has.
    lists, lengths = table["variants"].combine_chunks(), _lengths(table["text"])
    text_ids = lists.value_parent_indices().to_numpy().astype(np.int32)
    is_kept = _lengths(lists.flatten()) == lengths[text_ids]
    variants, text_ids = lists.flatten().filter(is_kept), text_ids[is_kept]
    overall = counts.sum(axis=0)[text_ids]
    words = np.flatnonzero(lengths[text_ids] == 1)
    commonest = words[np.argsort(-overall[words], kind="stable")[:_CONTEXTS]]
    contexts = Lexicon(variants.take(commonest), overall[commonest])
    own_ids = contexts.lookup(table["text"])
    context_ids = own_ids[text_ids[commonest]]

    usual = contexts.counts / contexts.counts[np.unique(context_ids)].sum()
    finder = PhraseFinder(Trie.of_texts(variants))
    rows = _ContextsByPart(finder, text_ids, lengths, contexts, context_ids, sampled, counts)
    counter = MatrixCounter(rows, partial(_shifts, usual, own_ids))
    is_light = 2 * sampled.sum() <= _DRIVER_OCCURRENCES
    with threadpool_limits(1):  # The products are small, and the tasks keep the cores busy.
        (buckets,) = scan(sides[0].store, [counter], blocks, is_light=is_light)
    return list(chain.from_iterable(buckets)), contexts


def _lengths(texts: pa.Array) -> np.ndarray:
    return pc.count_substring(texts, " ").to_numpy().astype(np.int64) + 1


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

"""A shard: the token blocks that one task reads, and the arrays that counters make of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.counting.lexicon import Lexicon

Made = TypeVar("Made")
# Picks the sentences of a block that are to count. It must depend on the block alone.
Selection = Callable[[TokenBlock], TokenBlock]

UNKNOWN = -1  # A word outside the lexicon, which keeps its position.
GAP = -2
# A task counts this many tokens at once. More would shuffle fewer cells, but take more memory.
SHARD_TOKENS = 13_000_000
_SHARDS_PER_BUCKET = 4


class Shard:
    """Its blocks are read once, and whatever one counter makes of them is kept for the next."""

    def __init__(self, stored: Sequence[StoredBlock]) -> None:
        self.stored = stored
        self._made: dict[Hashable, Any] = {}

    @staticmethod
    def of_blocks(blocks: list[TokenBlock]) -> Shard:
        """Of blocks that are in memory."""
        shard = Shard([])
        shard.blocks = blocks
        return shard

    @cached_property
    def blocks(self) -> list[TokenBlock]:
        return [block.read() for block in self.stored]

    def once(self, make: Callable[..., Made], *arguments: Any) -> Made:
        """``make(shard, *arguments)``, worked out only the first time. The arguments are hashable."""
        key = make, arguments
        if key not in self._made:
            self._made[key] = make(self, *arguments)
        return self._made[key]

    def select(self, selection: Selection) -> Shard:
        return self.once(_selected, selection)

    def stream(self, lexicon: Lexicon, gap: int) -> np.ndarray:
        """Int32 lexicon ids with ``gap`` GAPs round each sentence, so offsets up to that need no checks."""
        return self.once(_stream, lexicon, gap)

    def breaks(self, gap: int) -> np.ndarray:
        """For each position of a stream, whether a break stands before it."""
        return self.once(_breaks, gap)


def divide(blocks: Sequence[StoredBlock], cores: int, is_memory_tight: bool) -> list[list[StoredBlock]]:
    """Shards of even size, enough of them to fill whole waves of tasks and to keep each within its limit."""
    limit = SHARD_TOKENS // 2 if is_memory_tight else SHARD_TOKENS
    needed = max(1, -(-sum(block.tokens for block in blocks) // limit))
    count = min(len(blocks), -(-needed // cores) * cores)
    shards: list[list[StoredBlock]] = [[] for _ in range(count)]
    sizes = np.zeros(count, np.int64)
    for block in sorted(blocks, key=lambda block: -block.tokens):
        lightest = int(sizes.argmin())
        shards[lightest].append(block)
        sizes[lightest] += max(1, block.tokens)
    return shards


def few_buckets(shards: int) -> range:
    """For a counter whose shards send little, so that one reducer serves several."""
    return range(-(-shards // _SHARDS_PER_BUCKET))


def _selected(shard: Shard, selection: Selection) -> Shard:
    return Shard.of_blocks([selection(block) for block in shard.blocks])


def _stream(shard: Shard, lexicon: Lexicon, gap: int) -> np.ndarray:
    from addcomp_spark.counting.kernels import copy_sentences  # A search of the text needs no Numba.

    # One look-up for all blocks, since each has to hash the whole lexicon.
    words = [block.words for block in shard.blocks]
    lookups = np.split(lexicon.lookup(pa.chunked_array(words)), np.cumsum(list(map(len, words)))[:-1])
    stream, position = np.full(_stream_length(shard, gap), GAP, np.int32), gap
    for block, ids in zip(shard.blocks, lookups, strict=True):
        position = copy_sentences(ids.take(block.tokens), block.sentence_lengths, stream, position, gap)
    return stream


def _breaks(shard: Shard, gap: int) -> np.ndarray:
    from addcomp_spark.counting.kernels import copy_sentences

    breaks, position = np.ones(_stream_length(shard, gap), bool), gap
    for block in shard.blocks:
        position = copy_sentences(block.breaks, block.sentence_lengths, breaks, position, gap)
    return breaks


def _stream_length(shard: Shard, gap: int) -> int:
    return gap + sum(len(block.tokens) + gap * len(block.sentence_lengths) for block in shard.blocks)

"""Counting the words of the stored corpus, and keeping those that reach the threshold."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.shards import Shard, few_buckets
from addcomp_spark.counting.targets import require_within_limit
from addcomp_spark.errors import InputError
from addcomp_spark.jit import kernel

WordCounts = tuple[pa.Array, np.ndarray]


def default_min_count(tokens: int) -> int:
    """200 at 100M tokens, which is the paper's threshold on a corpus of that size."""
    return max(2, round(0.02 * math.sqrt(tokens)))


@dataclass(frozen=True)
class WordCounter:
    """Gives the lexicon, and the number of distinct words in the whole corpus. Words are bucketed by hash."""

    min_count: int
    may_be_empty: bool = False

    def buckets(self, shards: int, cores: int) -> range:
        return few_buckets(shards)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[WordCounts]:
        words, counts = _add(
            (block.words, np.bincount(block.tokens, minlength=len(block.words))) for block in shard.blocks
        )
        homes = _hashes(words) % len(buckets)
        for bucket in buckets:
            yield words.filter(homes == bucket), counts[homes == bucket]

    def add(self, bucket: int, pieces: Iterator[WordCounts]) -> tuple[WordCounts, int, int]:
        """The frequent words, the number of all words, and the highest count."""
        words, counts = _add(pieces)
        kept = counts >= self.min_count
        return (words.filter(kept), counts[kept]), int(np.count_nonzero(counts)), int(counts.max(initial=0))

    def finish(self, totals: list[tuple[WordCounts, int, int]]) -> tuple[Lexicon, int]:
        frequent, distinct, highest = zip(*totals, strict=True)
        if max(highest) < self.min_count and not self.may_be_empty:
            raise InputError(
                f"No word reaches --min-count {self.min_count}: the most frequent has a count of "
                f"{max(highest):,}. Lower --min-count, or give a larger corpus."
            )
        words, counts = _add(frequent)
        require_within_limit("words", len(counts))
        table = pa.table({"word": words.cast(pa.string()), "count": counts})
        # Arrow compares bytes, and UTF-8 keeps code-point order.
        table = table.sort_by([("count", "descending"), ("word", "ascending")])
        return Lexicon.from_table(table), sum(distinct)


def _add(pieces: Iterable[WordCounts]) -> WordCounts:
    words, counts = zip(*pieces, strict=True)
    encoded = pc.dictionary_encode(pa.concat_arrays(words))
    # Doubles hold whole numbers exactly up to 2⁵³.
    sums = np.bincount(encoded.indices.to_numpy(), np.concatenate(counts), len(encoded.dictionary))
    return encoded.dictionary, sums.astype(np.int64)


def _hashes(words: pa.Array) -> np.ndarray:
    _, offsets, text = words.buffers()
    starts = np.frombuffer(offsets, np.int64)[words.offset : words.offset + len(words) + 1]
    _hash_spans(np.frombuffer(text, np.uint8), starts, hashes := np.zeros(len(words), np.int64))
    return hashes >> 8


@kernel
def _hash_spans(text: np.ndarray, starts: np.ndarray, hashes: np.ndarray) -> None:
    """Python's own hash differs from one process to the next."""
    for i in range(len(hashes)):
        for byte in text[starts[i] : starts[i + 1]]:
            hashes[i] = (hashes[i] * 16777619 + byte) & 0xFFFFFFFF

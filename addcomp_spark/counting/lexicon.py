"""Counting the words of the stored corpus, and keeping those that reach the threshold."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting.stream import Share, share_out
from addcomp_spark.counting.tables import Lexicon, require_room
from addcomp_spark.engine.jobs import map_reduce, parallelism
from addcomp_spark.errors import InputError
from addcomp_spark.jit import kernel

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

WordCounts = tuple[pa.Array, np.ndarray]


def default_min_count(tokens: int) -> int:
    """200 at 100M tokens, which is the paper's threshold on a corpus of that size."""
    return max(2, round(0.02 * math.sqrt(tokens)))


def build_lexicon(spark: SparkSession, blocks: Sequence[StoredBlock], min_count: int) -> tuple[Lexicon, int]:
    """The lexicon, and the number of distinct words in the whole corpus."""
    shares = share_out(blocks, parallelism(spark))
    buckets = -(-len(shares) // 4)

    def scatter(share: Share) -> Iterator[tuple[int, WordCounts]]:
        counted = ((b.words, np.bincount(b.tokens, minlength=len(b.words))) for b in share.read())
        words, counts = _add(counted)
        homes = _hashes(words) % buckets
        for bucket in range(buckets):
            yield bucket, (words.filter(homes == bucket), counts[homes == bucket])

    def gather(_: int, pieces: Iterator[WordCounts]) -> tuple[WordCounts, int, int]:
        words, counts = _add(pieces)
        kept = counts >= min_count
        return (words.filter(kept), counts[kept]), int(np.count_nonzero(counts)), int(counts.max(initial=0))

    frequent, distinct, highest = zip(*map_reduce(spark, shares, scatter, buckets, gather), strict=True)
    if max(highest) < min_count:
        raise InputError(
            f"No word reaches --min-count {min_count}: the most frequent has a count of {max(highest):,}. "
            "Lower --min-count, or give a larger corpus."
        )
    words, counts = _add(frequent)
    require_room("words", len(counts))
    table = pa.table({"word": words.cast(pa.string()), "count": counts})
    # Arrow compares bytes, and UTF-8 keeps code-point order.
    return Lexicon.from_table(table.sort_by([("count", "descending"), ("word", "ascending")])), sum(distinct)


def _add(pieces: Iterable[WordCounts]) -> WordCounts:
    words, counts = zip(*pieces, strict=True)
    encoded = pc.dictionary_encode(pa.concat_arrays(words))
    # Doubles hold whole numbers exactly up to 2⁵³.
    sums = np.bincount(encoded.indices.to_numpy(), np.concatenate(counts), len(encoded.dictionary))
    return encoded.dictionary, sums.astype(np.int64)


def _hashes(words: pa.Array) -> np.ndarray:
    _, offsets, text = words.buffers()
    starts = np.frombuffer(offsets, np.int64)[words.offset : words.offset + len(words) + 1]
    return _hash_spans(np.frombuffer(text, np.uint8), starts)


@kernel
def _hash_spans(text: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Python's own hash differs from one process to the next."""
    hashes = np.zeros(len(starts) - 1, np.int64)
    for i in range(len(hashes)):
        for byte in text[starts[i] : starts[i + 1]]:
            hashes[i] = (hashes[i] * 16777619 + byte) & 0xFFFFFFFF
    return hashes >> 8

"""Counting the words and terms that stand near a phrase."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.matcher import Matcher, ranges_at
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus
from addcomp_spark.exploring.patterns import Pattern

_COUNTS = ("before", "after", "together")
_SCHEMA = pa.schema({"text": pa.large_string()} | dict.fromkeys(_COUNTS, pa.int64()))
# Matching the terms has a cost for each block however little it holds. So a block that has only so many
# tokens to look at is joined with others, so many at a time.
_FEW_TOKENS, _JOINED_BLOCKS = 10_000, 64

# A table of ``_SCHEMA``, and the number of the pattern's own occurrences.
Counted = tuple[pa.Table, int]


def count_cooccurrences(corpus: Subcorpus, pattern: Pattern, window: int, terms: Matcher) -> Counted:
    """Each ``text`` within the window, and the number of the pattern's own occurrences.

    ``before`` and ``after`` count a word's or a term's occurrences on that side of the pattern. ``together``
    counts those on either side, each once. A term is near if its nearest word is.
    """
    count = partial(_count_block, pattern, window, terms)
    results = corpus.scan(partial(_count_unless_small, pattern, count), pattern)
    small = [result for result in results if isinstance(result, TokenBlock)]
    found = [result for result in results if not isinstance(result, TokenBlock)]
    for first in range(0, len(small), _JOINED_BLOCKS):
        found.append(count(_joined(small[first : first + _JOINED_BLOCKS])))
    table = pa.concat_tables([_SCHEMA.empty_table(), *(table for table, _ in found)])
    sums = table.group_by("text", use_threads=False).aggregate([(name, "sum") for name in _COUNTS])
    table = pa.table([sums["text"], *(sums[f"{name}_sum"] for name in _COUNTS)], schema=_SCHEMA)
    return table, sum(uses for _, uses in found)


def _count_unless_small(
    pattern: Pattern, count: Callable[[TokenBlock], Counted], excerpt: Excerpt
) -> Counted | TokenBlock:
    """Of the sentences that hold the pattern."""
    block = excerpt.read()
    sentences = ranges_at(block.sentence_starts, pattern.find(block).starts)
    block = block.keep_sentences(np.bincount(sentences, minlength=len(block.sentence_lengths)) > 0)
    block = block.without_unused_words()
    return block if len(block.tokens) <= _FEW_TOKENS else count(block)


def _joined(blocks: list[TokenBlock]) -> TokenBlock:
    words = pa.concat_arrays([block.words for block in blocks]).dictionary_encode()
    new_ids = np.split(words.indices.to_numpy(), np.cumsum([len(block.words) for block in blocks[:-1]]))
    return TokenBlock(
        words.dictionary,
        np.concatenate([ids[block.tokens] for ids, block in zip(new_ids, blocks, strict=True)]),
        np.concatenate([block.sentence_lengths for block in blocks]),
        np.concatenate([block.document_lengths for block in blocks]),
        np.concatenate([block.breaks for block in blocks]),
    )


def _count_block(pattern: Pattern, window: int, terms: Matcher, block: TokenBlock) -> Counted:
    _, starts, stops = pattern.find(block)
    is_before, is_after, is_own = _surroundings(block, starts, stops, window)
    words = _by_side(block.words, block.tokens, is_before & ~is_own, is_after & ~is_own)
    found = terms.find(block)
    own_so_far = np.concatenate([[0], np.cumsum(is_own)])
    is_apart = own_so_far[found.starts] == own_so_far[found.stops]
    sides = is_before[found.stops - 1] & is_apart, is_after[found.starts] & is_apart
    distinct, ids = np.unique(found.phrases, return_inverse=True)
    return pa.concat_tables([words, _by_side(terms.phrases.take(distinct), ids, *sides)]), len(starts)


def _surroundings(block: TokenBlock, starts: np.ndarray, stops: np.ndarray, window: int) -> list[np.ndarray]:
    """For each token, whether it is in the window before an occurrence, in that after one, and inside one."""
    sentences = ranges_at(block.sentence_starts, starts)
    before = np.maximum(block.sentence_starts[sentences], starts - window), starts
    after = stops, np.minimum(block.sentence_starts[sentences + 1], stops + window)
    size = len(block.tokens) + 1
    return [
        np.cumsum(np.bincount(opens, minlength=size) - np.bincount(closes, minlength=size))[:-1] > 0
        for opens, closes in (before, after, (starts, stops))
    ]


def _by_side(texts: pa.Array, ids: np.ndarray, is_before: np.ndarray, is_after: np.ndarray) -> pa.Table:
    counts = [
        np.bincount(ids[chosen], minlength=len(texts))
        for chosen in (is_before, is_after, is_before | is_after)
    ]
    return pa.table([texts, *counts], schema=_SCHEMA).filter(counts[-1] > 0)

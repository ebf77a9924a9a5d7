"""Exact counts of the n-grams that reach a threshold, found from the shortest up.

An n-gram can only be frequent if all the shorter ones within it are, so a pass counts few of those it sees.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.ngrams import Ngrams
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.jit import kernel
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.clauses import ClauseReader
from addcomp_spark.terms.counters import KeyCounter, KeyCounts
from addcomp_spark.terms.word_stats import WordStats

# So little of a corpus lies in frequent n-grams of this length that one pass can count several longer ones.
_SPARSE_LENGTH = 4


@dataclass(frozen=True)
class NgramCounts:
    reader: ClauseReader
    stats: WordStats
    ngrams: Ngrams
    counts: np.ndarray  # by unit
    uses: np.ndarray  # the same, where a repeated sentence weighs as one


def count_ngrams(store: RunStore, reader: ClauseReader, min_count: int, max_length: int) -> NgramCounts:
    ngrams = Ngrams.of_words(reader.lexicon)
    levels: list[KeyCounts] = []
    stats = None
    while (length := len(levels) + 1) < max_length and (not levels or len(levels[-1].keys)):
        units = np.flatnonzero(ngrams.lengths == length)
        trie = Trie.of_units(ngrams, units)
        steps = range(1, 1 + (min(length, max_length - length) if length >= _SPARSE_LENGTH else 1))
        counters = [KeyCounter(partial(_pairs, reader, trie, step), min_count) for step in steps]
        if stats is None:
            *found, table = scan(store, [*counters, WordStats.counter(reader)])
            stats = WordStats.of_table(table)
        else:
            found = scan(store, counters)
        for step, level in zip(steps, found, strict=True):
            first, last = np.divmod(level.keys, 1 << 32)
            ngrams = _extended(ngrams, units[first], units[last], step)
        levels += found
    assert stats is not None
    counts = np.concatenate([reader.lexicon.counts, *(level.counts for level in levels)])
    uses = np.concatenate([stats.uses, *(level.uses for level in levels)])
    return NgramCounts(reader, stats, ngrams, counts, uses)


def _extended(ngrams: Ngrams, first: np.ndarray, last: np.ndarray, step: int) -> Ngrams:
    """With the n-grams that start with ``first`` and end with ``last``, which starts ``step`` words on."""
    if step == 1 or not len(first):
        return ngrams.extended(first, last)
    *inner_words, last_words = ngrams.words(last)[-step:]
    heads = first
    for words in inner_words:
        heads = ngrams.followed_by(heads, words)
    return ngrams.extended(heads, ngrams.followed_by(ngrams.tails[heads], last_words))


def _pairs(
    reader: ClauseReader, trie: Trie, step: int, shard: Shard
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each block: the key and the weight of each two matches that start ``step`` words apart."""
    is_shared = trie.lengths.max(initial=0) >= _SPARSE_LENGTH
    blocks = shard.once(_all_matches, reader, trie) if is_shared else _matches(shard, reader, trie)
    for positions, units, is_start, weights in blocks:
        keys, key_weights = np.empty(len(units), np.int64), np.empty(len(units), np.float32)
        size = _find_pairs(positions, units, is_start, weights, step, keys, key_weights)
        yield keys[:size], key_weights[:size]


def _matches(shard: Shard, reader: ClauseReader, trie: Trie) -> Iterable[tuple[np.ndarray, ...]]:
    for clauses in map(reader.read, shard.stored):
        positions, units = trie.match(clauses.ids, clauses.starts)
        yield positions.copy(), units.copy(), clauses.starts[positions], clauses.weights[positions]


def _all_matches(shard: Shard, reader: ClauseReader, trie: Trie) -> Iterable[tuple[np.ndarray, ...]]:
    return list(_matches(shard, reader, trie))


@kernel
def _find_pairs(
    positions: np.ndarray,
    units: np.ndarray,
    is_start: np.ndarray,
    weights: np.ndarray,
    step: int,
    keys: np.ndarray,
    key_weights: np.ndarray,
) -> int:
    """Every position between the two must have a match too. Returns the number of pairs."""
    size = 0
    for i in range(len(positions) - step):
        keys[size], key_weights[size] = np.int64(units[i]) << 32 | units[i + step], weights[i]
        # Without a branch, which the processor could not predict.
        size += (positions[i + step] == positions[i] + step) & (not is_start[i + step])
    return size

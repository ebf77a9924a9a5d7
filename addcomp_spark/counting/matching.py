"""The compiled matcher: where words and phrases of any length occur in a stream of word ids."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.hashing import (
    ABSENT,
    LOOK_AHEAD,
    bloom_filter,
    first_slot,
    hash_table,
    may_hold,
    slot_of,
)
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.ngrams import Ngrams
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.counting.targets import Targets, pair_keys
from addcomp_spark.jit import kernel

# For every occurrence, the position of its first word and its target's id. Those of one length are in order.
Occurrences = tuple[np.ndarray, np.ndarray]
# So many positions are matched together, a word at a time, so that their look-ups can overlap.
_BATCH = 2048


@dataclass(frozen=True, eq=False)
class Trie:
    """Its nodes are the words of ``lexicon``, and then the phrases that grow from them."""

    lexicon: Lexicon
    edges: np.ndarray  # for each phrase, the key of its parent node and its last word
    targets: np.ndarray  # for each node, the target that it counts for, or -1
    lengths: np.ndarray  # for each target, its number of words

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled without its hash table."""
        return Trie, tuple(getattr(self, field.name) for field in fields(self))

    @staticmethod
    def of_units(ngrams: Ngrams, units: np.ndarray) -> Trie:
        """Target i is ``units[i]``."""
        words = len(ngrams.lexicon)
        is_node = np.arange(len(ngrams)) < words
        prefixes = units
        while len(prefixes := prefixes[~is_node[prefixes]]):
            is_node[prefixes] = True
            prefixes = ngrams.heads[prefixes]
        nodes = np.cumsum(is_node) - 1
        phrases = np.flatnonzero(is_node)[words:]
        targets = np.full(words + len(phrases), -1, np.int32)
        targets[nodes[units]] = np.arange(len(units))
        edges = pair_keys(nodes[ngrams.heads[phrases]], ngrams.last_words[phrases])
        return Trie(ngrams.lexicon, edges, targets, ngrams.lengths[units].astype(np.int32))

    @staticmethod
    def of_texts(texts: pa.Array) -> Trie:
        """Target i is ``texts[i]``: a word, or words with spaces between them. No two are the same."""
        return Trie.of_units(*Ngrams.of_phrases(texts))

    @staticmethod
    def of_bigrams(lexicon: Lexicon, bigrams: Targets, *, ordered: bool) -> Trie:
        s, t, ids = bigrams.s, bigrams.t, np.arange(len(bigrams))
        if not ordered:
            differ = s != t
            s, t, ids = np.append(s, t[differ]), np.append(t, s[differ]), np.append(ids, ids[differ])
        targets = np.append(np.full(len(lexicon), -1), ids).astype(np.int32)
        return Trie(lexicon, pair_keys(s, t), targets, np.full(len(bigrams), 2, np.int32))

    def match(self, stream: np.ndarray, breaks: np.ndarray) -> Occurrences:
        """Nested and overlapping occurrences all count, but none that crosses a break.

        ``stream`` has ids of the lexicon, and negative numbers for all else. ``breaks`` says whether one
        stands before each position.
        """
        capacity = len(stream) * int(self.lengths.max(initial=0)) + 1
        positions, found = np.empty(capacity, np.uint32), np.empty(capacity, np.int32)
        nodes = self._table, self._filter, self.targets, len(self.lexicon)
        size = _match(stream, breaks, *nodes, positions, found)
        return positions[:size], found[:size]

    @cached_property
    def _table(self) -> np.ndarray:
        return hash_table(self.edges)

    @cached_property
    def _filter(self) -> np.ndarray:
        return bloom_filter(self.edges)


@kernel
def _match(
    stream: np.ndarray,
    breaks: np.ndarray,
    table: np.ndarray,
    bits: np.ndarray,
    targets: np.ndarray,
    words: int,
    positions: np.ndarray,
    found: np.ndarray,
) -> int:
    """Returns the number of occurrences.

    Each list is filtered by writing every entry and counting only those that stay, which needs no branch.
    """
    starts, nodes = np.empty(_BATCH, np.int64), np.empty(_BATCH, np.int64)
    keys = np.zeros(_BATCH + LOOK_AHEAD, np.int64)
    size, last = np.uint64(0), len(stream) - 1
    for first in range(0, len(stream), _BATCH):
        matched, length = np.uint64(0), 1
        for start in range(first, min(first + _BATCH, len(stream))):
            starts[matched], nodes[matched] = start, stream[np.uint64(start)]
            matched += np.uint64(nodes[matched] >= 0)
        while matched:
            growing = np.uint64(0)
            for i in range(matched):
                start, node = starts[i], np.uint64(nodes[i])
                positions[size], found[size] = start, targets[node]
                size += np.uint64(targets[node] >= 0)
                end = np.uint64(min(start + length, last))
                starts[growing], keys[growing] = start, np.int64(node) << 32 | stream[end]
                goes_on = (start + length <= last) & (not breaks[end]) & (stream[end] >= 0)
                growing += np.uint64(goes_on & may_hold(bits, keys[growing]))
            matched, length = np.uint64(0), length + 1
            for i in range(growing):
                prefetch(table, first_slot(table, keys[i + np.uint64(LOOK_AHEAD)]))
                phrase = table[np.uint64(slot_of(table, keys[i]) + 1)]
                starts[matched], nodes[matched] = starts[i], words + phrase
                matched += np.uint64(phrase != ABSENT)
    return int(size)

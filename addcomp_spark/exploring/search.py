"""Finding words and phrases in the stored tokens. It is NumPy alone, since Numba takes longer to load."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.errors import InputError
from addcomp_spark.storage.store import RunStore


class Matches(NamedTuple):
    phrases: np.ndarray  # places in the search's list
    starts: np.ndarray  # places among the block's tokens
    stops: np.ndarray


class Search:
    """For distinct phrases of one word or more, each given as its tokens with spaces between them."""

    def __init__(self, phrases: Sequence[str], *, crosses_breaks: bool = False) -> None:
        self.phrases = pa.array(phrases, pa.large_string())
        self.crosses_breaks = crosses_breaks
        split = pc.split_pattern(self.phrases, " ")
        encoded = split.flatten().dictionary_encode()
        self._words, word_ids = encoded.dictionary, encoded.indices.to_numpy()
        firsts, self._lengths = split.offsets.to_numpy()[:-1], split.value_lengths().to_numpy()
        # A trie. At each depth: the sorted keys of its nodes, and the phrase that ends at each, or -1.
        self._levels: list[tuple[np.ndarray, np.ndarray]] = []
        nodes = np.zeros(len(self.phrases), np.int64)
        for depth in range(self._lengths.max(initial=0)):
            deep = np.flatnonzero(self._lengths > depth)
            keys = self._keys(nodes[deep], word_ids[firsts[deep] + depth])
            keys, nodes[deep] = np.unique(keys, return_inverse=True)
            ending = np.flatnonzero(self._lengths == depth + 1)
            ends = np.full(len(keys), -1)
            ends[nodes[ending]] = ending
            self._levels.append((keys, ends))

    @staticmethod
    def for_text(store: RunStore, text: str) -> Search:
        """For what a user typed. It crosses punctuation only if it holds some."""
        tokens = run_rules(store).rules.tokens(text)
        if not tokens:
            raise InputError(f"{text!r} holds no word. Give a word or a phrase.")
        phrase = " ".join(word for word, *_ in tokens)
        if "*" in text and "*" not in phrase:
            progress.log.warning("A * is punctuation here, and no wildcard. The search is for %r.", phrase)
        return Search([phrase], crosses_breaks=any(after_break for *_, after_break in tokens))

    def find(self, block: TokenBlock) -> Matches:
        """Nested and overlapping occurrences all count."""
        word_ids = pc.index_in(block.words, self._words).fill_null(-1).to_numpy()
        is_first = np.isin(word_ids, self._levels[0][0] if self._levels else [])
        starts = np.flatnonzero(is_first.take(block.tokens))
        is_cut = np.append(block.breaks & (not self.crosses_breaks), True)
        is_cut[np.cumsum(block.sentence_lengths)] = True
        nodes, found = np.zeros(len(starts), np.int64), [np.empty((2, 0), np.int64)]
        for depth, (keys, ends) in enumerate(self._levels):
            words = word_ids[block.tokens[starts + depth]]
            starts, wanted = starts[words >= 0], self._keys(nodes, words)[words >= 0]
            nodes = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            is_node = keys[nodes] == wanted
            found.append(np.stack([ends[nodes], starts])[:, is_node & (ends[nodes] >= 0)])
            goes_on = is_node & ~is_cut[starts + depth + 1]
            starts, nodes = starts[goes_on], nodes[goes_on]
        phrases, starts = np.hstack(found)
        return Matches(phrases, starts, starts + self._lengths[phrases])

    def _keys(self, parents: np.ndarray, words: np.ndarray) -> np.ndarray:
        return parents * len(self._words) + words


@dataclass(frozen=True)
class BlockCounter:
    """Makes a table of each block, and holds one block at a time."""

    read: Callable[[StoredBlock], pa.Table]
    # Shortens the rows of several blocks. It may be given its own results again.
    merge: Callable[[pa.Table], pa.Table] | None = None

    def run(self, store: RunStore, blocks: Sequence[StoredBlock] | None = None) -> pa.Table:
        return scan(store, [self], blocks, is_light=True)[0]

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[pa.Table]:
        yield self.add(0, map(self.read, shard.stored))

    def add(self, bucket: int, pieces: Iterator[pa.Table]) -> pa.Table:
        table = pa.concat_tables(pieces)
        return self.merge(table) if self.merge else table

    def finish(self, totals: list[pa.Table]) -> pa.Table:
        return totals[0]


def sentences_at(block: TokenBlock, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each place among the tokens: the number of its sentence, and where that starts and stops."""
    stops = np.cumsum(block.sentence_lengths)
    numbers = np.searchsorted(stops, places, side="right")
    return numbers, stops[numbers] - block.sentence_lengths[numbers], stops[numbers]

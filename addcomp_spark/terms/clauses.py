"""A token block as the search for terms sees it: word ids in *clauses*, which no term may cross.

A clause ends at a break, at the end of its sentence, and at a token that has no letter or digit.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.shards import UNKNOWN, Shard
from addcomp_spark.jit import kernel

# Weights are multiples of this, so that their sums are exact in any order.
_WEIGHT_STEP = 2.0**-20
_MOST_KNOWN = 0b111111
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Clauses:
    block: TokenBlock
    reader: ClauseReader
    ids: np.ndarray  # for each token; UNKNOWN for a rare word and for punctuation
    starts: np.ndarray  # whether a clause starts at each token, and True for the place after the last

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The place of each sentence, and the place after the last."""
        return np.concatenate([[0], np.cumsum(self.block.sentence_lengths)])

    @cached_property
    def sentences(self) -> np.ndarray:
        """The sentence of each token."""
        lengths = self.block.sentence_lengths
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    @cached_property
    def documents(self) -> np.ndarray:
        """The document of each token."""
        lengths = self.block.document_lengths
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[self.sentences]

    @cached_property
    def fingerprints(self) -> np.ndarray:
        """A hash of each sentence. Sentences that differ only in rare words have the same."""
        return _fingerprints(self.ids, self.sentence_starts)

    @cached_property
    def weights(self) -> np.ndarray:
        """For each token, 1 over the copies of its sentence. So a repeated sentence weighs as one."""
        repeated, weights = self.reader.repeated, np.ones(len(self.block.sentence_lengths), np.float32)
        if len(repeated):
            nearest = np.searchsorted(repeated, self.fingerprints).clip(max=len(repeated) - 1)
            is_repeated = repeated[nearest] == self.fingerprints
            copies = self.reader.copies[nearest[is_repeated]]
            weights[is_repeated] = np.ceil(1 / copies / _WEIGHT_STEP) * _WEIGHT_STEP
        return np.repeat(weights, self.block.sentence_lengths)


@dataclass(frozen=True, eq=False)
class ClauseReader:
    lexicon: Lexicon
    repeated: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # sorted fingerprints
    copies: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    @cached_property
    def is_punctuation(self) -> np.ndarray:
        """By id. A last entry serves for UNKNOWN."""
        is_word = pc.match_substring_regex(self.lexicon.words, r"[\pL\pN]")
        return np.append(~is_word.to_numpy(zero_copy_only=False), False)

    def read(self, block: TokenBlock) -> Clauses:
        ids = self.lexicon.lookup(block.words).take(block.tokens)
        starts = np.append(block.breaks, True)
        starts[np.cumsum(block.sentence_lengths) - block.sentence_lengths] = True
        if self.is_punctuation.any():
            marks = np.flatnonzero(self.is_punctuation[ids])
            ids[marks] = UNKNOWN
            starts[marks] = starts[marks + 1] = True
        return Clauses(block, self, ids, starts)

    def read_all(self, shard: Shard, *, with_text: bool = False) -> Iterator[Clauses]:
        """A block at a time. ``with_text`` gives text blocks, where the run has them."""
        for stored in shard.stored:
            yield self.read((stored.read_text() if with_text else None) or stored.read())


def known_words(fingerprints: np.ndarray) -> np.ndarray:
    """The last bits of a fingerprint count the sentence's words that are not rare, as far as they can."""
    return fingerprints & _MOST_KNOWN


@kernel
def mixed(state: np.uint64, value: int) -> np.uint64:
    """One step of a 64-bit hash."""
    state = (state ^ np.uint64(value + 2)) * _MIX
    return state ^ state >> np.uint64(32)


@kernel
def _fingerprints(ids: np.ndarray, sentence_starts: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(sentence_starts) - 1, np.int64)
    for sentence in range(len(hashes)):
        state, known = _MIX, 0
        for word in ids[sentence_starts[sentence] : sentence_starts[sentence + 1]]:
            state = mixed(state, word)
            known += word != UNKNOWN
        hashes[sentence] = np.int64(state >> np.uint64(1)) & ~_MOST_KNOWN | min(known, _MOST_KNOWN)
    return hashes

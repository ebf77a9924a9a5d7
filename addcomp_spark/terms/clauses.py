"""A token block as the search for terms sees it: word ids in *clauses*, which no term may cross.

A clause ends at a break, at the end of its sentence, and at a token that has no letter or digit.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock, TokenBlock
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.shards import UNKNOWN
from addcomp_spark.jit import kernel
from addcomp_spark.storage.files import read_arrays, write_arrays
from addcomp_spark.storage.location import Location

# Weights are multiples of this, so that their sums are exact in any order.
_WEIGHT_STEP = 2.0**-20
_MAX_KNOWN = 0b111111
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Clauses:
    reader: ClauseReader
    ids: np.ndarray  # for each token; UNKNOWN for a rare word and for punctuation
    starts: np.ndarray  # whether a clause starts at each token, and True for the position after the last
    sentence_starts: np.ndarray  # the position of each sentence, and the position after the last
    document_starts: np.ndarray  # likewise
    fingerprints: np.ndarray  # a hash of each sentence, to which all rare words are alike
    text: TextBlock | None = None

    @cached_property
    def sentences(self) -> np.ndarray:
        """The sentence of each token."""
        return _numbered(self.sentence_starts)

    @cached_property
    def documents(self) -> np.ndarray:
        """The document of each token."""
        return _numbered(self.document_starts)

    @cached_property
    def weights(self) -> np.ndarray:
        """For each token, 1 over the copies of its sentence. So a repeated sentence weighs as one."""
        repeated, weights = self.reader.repeated, np.ones(len(self.fingerprints), np.float32)
        if len(repeated):
            nearest = np.searchsorted(repeated, self.fingerprints).clip(max=len(repeated) - 1)
            is_repeated = repeated[nearest] == self.fingerprints
            copies = self.reader.copies[nearest[is_repeated]]
            weights[is_repeated] = np.ceil(1 / copies / _WEIGHT_STEP) * _WEIGHT_STEP
        return np.repeat(weights, np.diff(self.sentence_starts))


@dataclass(frozen=True, eq=False)
class ClauseReader:
    lexicon: Lexicon
    # A folder that keeps each block's clauses for the next pass, which halves the time of the later levels.
    cache: Location | None = None
    repeated: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # sorted fingerprints
    copies: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    # For kept terms that hold punctuation.
    ignores_breaks: bool = False

    def read(self, stored: StoredBlock, *, with_text: bool = False) -> Clauses:
        """``with_text`` fills in ``text``."""
        text = stored.read_text() if with_text else None
        file = self.cache and self.cache / f"{PurePath(str(stored.file)).stem}.npz"
        if file and file.exists():
            return Clauses(self, **read_arrays(file), text=text)
        arrays = self._arrays(text or stored.read())
        if file:
            write_arrays(file, arrays)
        return Clauses(self, **arrays, text=text)

    def _arrays(self, block: TokenBlock) -> dict[str, np.ndarray]:
        ids = self.lexicon.lookup(block.words).take(block.tokens)
        sentence_starts = np.append(0, np.cumsum(block.sentence_lengths))
        starts = np.append(block.breaks & (not self.ignores_breaks), True)
        starts[sentence_starts] = True
        if self._is_punctuation.any():
            marks = np.flatnonzero(self._is_punctuation[ids])
            ids[marks] = UNKNOWN
            starts[marks] = starts[marks + 1] = True
        return {
            "ids": ids,
            "starts": starts,
            "sentence_starts": sentence_starts,
            "document_starts": sentence_starts[np.append(0, np.cumsum(block.document_lengths))],
            "fingerprints": _fingerprints(ids, sentence_starts),
        }

    @cached_property
    def _is_punctuation(self) -> np.ndarray:
        """By id. A last entry serves for UNKNOWN."""
        is_word = pc.match_substring_regex(self.lexicon.words, r"[\pL\pN]")
        return np.append(~is_word.to_numpy(zero_copy_only=False), False)


def _numbered(starts: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def known_words(fingerprints: np.ndarray) -> np.ndarray:
    """The last bits of a fingerprint count the sentence's words that are not rare, as far as they can."""
    return fingerprints & _MAX_KNOWN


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
        hashes[sentence] = np.int64(state >> np.uint64(1)) & ~_MAX_KNOWN | min(known, _MAX_KNOWN)
    return hashes

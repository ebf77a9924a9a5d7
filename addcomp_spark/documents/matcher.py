"""Finding phrases and patterns in a token block. It is NumPy alone, since Numba takes longer to load."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.block_index import BlockIndex, indices_in

# With more phrases than this, nearly every section holds one, and the index saves nothing.
MAX_LOOKED_UP = 256


class Matches(NamedTuple):
    phrases: np.ndarray  # indices into the matcher's list
    starts: np.ndarray  # positions among the block's tokens
    stops: np.ndarray

    def take(self, chosen: np.ndarray) -> Matches:
        return Matches(*(column[chosen] for column in self))


class Matcher:
    """For distinct phrases, each given as its *slots* with spaces between them.

    A slot is a word, or the name of one of the ``wildcards``, which are regular expressions for whole words.
    """

    def __init__(
        self,
        phrases: Sequence[str] | pa.Array,
        *,
        wildcards: dict[str, str] | None = None,
        crosses_breaks: bool = False,
    ) -> None:
        self.phrases = pa.array(phrases, pa.large_string())
        self.wildcards = wildcards or {}
        self.crosses_breaks = crosses_breaks
        split = pc.split_pattern(self.phrases, " ")
        encoded = split.flatten().dictionary_encode()
        self._slots, self._slot_ids = encoded.dictionary, encoded.indices.to_numpy()
        self._firsts, self._lengths = split.offsets.to_numpy()[:-1], split.value_lengths().to_numpy()
        self._is_first_slot = np.zeros(len(self._slots) + 1, bool)  # The last entry serves for -1.
        self._is_first_slot[self._slot_ids[self._firsts]] = True
        # A trie. At each depth: the sorted keys of its nodes, and the phrase that ends at each, or -1.
        self._levels: list[tuple[np.ndarray, np.ndarray]] = []
        nodes = np.zeros(len(self.phrases), np.int64)
        for depth in range(self._lengths.max(initial=0)):
            deep = np.flatnonzero(self._lengths > depth)
            keys = self._keys(nodes[deep], self._slot_ids[self._firsts[deep] + depth])
            keys, nodes[deep] = np.unique(keys, return_inverse=True)
            ending = np.flatnonzero(self._lengths == depth + 1)
            ends = np.full(len(keys), -1)
            ends[nodes[ending]] = ending
            self._levels.append((keys, ends))

    def find(self, block: TokenBlock) -> Matches:
        """Nested and overlapping occurrences all count."""
        slots = self._slots_of(block.words)
        starts = np.flatnonzero(self._is_first_slot.take(slots).any(axis=0).take(block.tokens))
        is_cut = np.append(block.breaks & (not self.crosses_breaks), True)
        is_cut[block.sentence_starts] = True
        nodes, found = np.zeros(len(starts), np.int64), [np.empty((2, 0), np.int64)]
        for depth, (keys, ends) in enumerate(self._levels):
            filled = slots[:, block.tokens[starts + depth]]
            layers, alive = np.nonzero(filled >= 0)
            starts, wanted = starts[alive], self._keys(nodes[alive], filled[layers, alive])
            nodes = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            is_node = keys[nodes] == wanted
            found.append(np.stack([ends[nodes], starts])[:, is_node & (ends[nodes] >= 0)])
            goes_on = is_node & ~is_cut[starts + depth + 1]
            starts, nodes = starts[goes_on], nodes[goes_on]
        phrases, starts = np.hstack(found)
        return Matches(phrases, starts, starts + self._lengths[phrases])

    def candidate_sections(self, index: BlockIndex) -> np.ndarray:
        """A boolean mask of the sections that hold a word for each slot of some phrase."""
        if len(self.phrases) > MAX_LOOKED_UP:
            return np.ones(len(index.documents), bool)
        slots = self._slots_of(index.words)
        layers, word_ids = np.divmod(np.flatnonzero(slots >= 0), len(index.words))
        filled = slots[layers, word_ids]
        by_slot = np.array([index.sections_with(word_ids[filled == n]) for n in range(len(self._slots))])
        found = np.zeros(len(index.documents), bool)
        for first, length in zip(self._firsts, self._lengths, strict=True):
            found |= by_slot[self._slot_ids[first : first + length]].all(axis=0)
        return found

    def _slots_of(self, words: pa.Array) -> np.ndarray:
        """The slots that each word fills, or -1: a row for the word itself, and one for each wildcard."""
        rows = [indices_in(words, self._slots)]
        for name, pattern in self.wildcards.items():
            fits = pc.match_substring_regex(words, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)
            rows.append(np.where(fits, self._slots.index(name).as_py(), -1))
        return np.stack(rows)

    def _keys(self, parents: np.ndarray, slots: np.ndarray) -> np.ndarray:
        return parents * len(self._slots) + slots


def ranges_at(starts: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """For each position, the number of the sentence or section that it is in, given where those start."""
    return np.searchsorted(starts, positions, side="right") - 1

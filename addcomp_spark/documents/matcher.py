"""Finding phrases and patterns in a token block. It is NumPy alone, since Numba takes longer to load."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.block_index import BlockIndex, indices_in

# With more phrases than this, nearly every section holds one, and the index saves nothing.
MAX_LOOKED_UP = 256
# The wildcard that any word fills.
ANY_WORD = ".*"
# Comparing every token with so many words is quicker than looking each token up in a table.
_FEW_WORDS = 8
# Up to so many slots in all, it pays to search for each phrase by itself, from its rarest word.
_FEW_SLOTS = 24


class Matches(NamedTuple):
    phrases: np.ndarray  # indices into the matcher's list
    starts: np.ndarray  # positions among the block's tokens
    stops: np.ndarray

    def take(self, chosen: np.ndarray) -> Matches:
        return Matches(*(column[chosen] for column in self))


class Matcher:
    """For distinct phrases, each given as its *slots* with spaces between them.

    A slot is a word, or the name of one of the ``wildcards``, which are regular expressions for whole words.
    No phrase has only slots that any word fills.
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

    @property
    def is_one_word(self) -> bool:
        """If so, the index alone says which sections hold it, and how often."""
        return len(self._slot_ids) == 1 and not self.wildcards

    def find(self, block: TokenBlock) -> Matches:
        """Nested and overlapping occurrences all count."""
        if len(block.tokens) < len(block.words) and (self.wildcards or len(self._slots) > _FEW_WORDS):
            block = block.without_unused_words()
        slots = self._slots_of(block.words)
        starts = self._possible_starts(block.tokens, slots)
        is_cut = np.append(np.zeros_like(block.breaks) if self.crosses_breaks else block.breaks, True)
        is_cut[block.sentence_starts] = True
        nodes, found = np.zeros(len(starts), np.int64), [np.empty((2, 0), np.int64)]
        for depth, (keys, ends) in enumerate(self._levels):
            filled = slots[:, block.tokens[starts + depth]]
            layers, alive = np.nonzero(filled >= 0)
            starts, wanted = starts[alive], self._keys(nodes[alive], filled[layers, alive])
            wanted_once, repeats = np.unique(wanted, return_inverse=True)  # Sorted, they are found sooner.
            nodes = np.searchsorted(keys, wanted_once).clip(max=len(keys) - 1)[repeats]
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
        holders = {
            slot: index.sections_with(word_ids)
            for slot, word_ids in self._words_by_slot(self._slots_of(index.words)).items()
        }
        found = np.zeros(len(index.documents), bool)
        for phrase in self._slot_lists:
            found |= np.all([holders[slot] for slot in phrase if slot in holders], axis=0)
        return found

    def _possible_starts(self, tokens: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """The positions to try. For a few phrases, only those at which all slots of one are filled."""
        if len(self._slot_ids) > _FEW_SLOTS:
            return np.flatnonzero(self._is_first_slot.take(slots).any(axis=0).take(tokens))
        words = self._words_by_slot(slots)
        # A block numbers its words as they first appear, so Zipf's law gives a guess at their frequency.
        frequency = {slot: np.sum(1 / (1 + ids)) for slot, ids in words.items()}
        positions = cache(lambda slot: np.flatnonzero(_is_among(tokens, words[slot])))
        found = np.zeros(len(tokens), bool)
        for phrase in self._slot_lists:
            narrow = [(frequency[slot], offset, slot) for offset, slot in enumerate(phrase) if slot in words]
            (_, offset, rarest), *others = sorted(narrow)
            starts = positions(rarest) - offset
            starts = starts[(starts >= 0) & (starts <= len(tokens) - len(phrase))]
            for _, offset, slot in others:
                starts = starts[_is_among(tokens[starts + offset], words[slot])]
            found[starts] = True
        return np.flatnonzero(found)

    @cached_property
    def _slot_lists(self) -> list[list[int]]:
        """For each phrase."""
        ends = zip(self._firsts, self._firsts + self._lengths, strict=True)
        return [self._slot_ids[first:stop].tolist() for first, stop in ends]

    def _words_by_slot(self, slots: np.ndarray) -> dict[int, np.ndarray]:
        """The ids of the words that fill each slot. A slot that any word fills is left out."""
        layers = [self.wildcards[name] != ANY_WORD for name in self.wildcards]
        narrow = slots[[True, *layers]]
        cells = np.flatnonzero(narrow >= 0)
        filled, word_ids = narrow.ravel()[cells], cells % slots.shape[1]
        return {
            slot: word_ids[filled == slot]
            for slot, name in enumerate(self._slots.to_pylist())
            if self.wildcards.get(name) != ANY_WORD
        }

    def _slots_of(self, words: pa.Array) -> np.ndarray:
        """The slots that each word fills, or -1: a row for the word itself, and one for each wildcard."""
        slots = np.full((1 + len(self.wildcards), len(words)), -1, np.int32)
        slots[0] = indices_in(words, self._slots)
        for row, (name, pattern) in zip(slots[1:], self.wildcards.items(), strict=True):
            row[_fitting(words, pattern)] = self._slots.index(name).as_py()
        return slots

    def _keys(self, parents: np.ndarray, slots: np.ndarray) -> np.ndarray:
        return parents * len(self._slots) + slots


def _fitting(words: pa.Array, pattern: str) -> np.ndarray | slice:
    if pattern == ANY_WORD:
        return slice(None)
    return pc.match_substring_regex(words, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def _is_among(tokens: np.ndarray, word_ids: np.ndarray) -> np.ndarray:
    if len(word_ids) > _FEW_WORDS:
        is_wanted = np.zeros(word_ids.max() + 2, bool)
        is_wanted[word_ids] = True
        return is_wanted.take(tokens, mode="clip")
    found = np.zeros(len(tokens), bool)
    for word_id in word_ids.tolist():
        found |= tokens == word_id
    return found


def ranges_at(starts: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """For each position, the number of the sentence or section that it is in, given where those start."""
    return np.searchsorted(starts, positions, side="right") - 1

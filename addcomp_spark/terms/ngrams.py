"""Runs of words, or *n-grams*, and where they occur.

Words and n-grams are numbered together as *units*: the words, then the bigrams, and so on. An n-gram is
known by its *head* and its *tail*, which are the units that are left without its last and its first word.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.hashing import hash_table, look_up
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.targets import pair_keys
from addcomp_spark.jit import kernel
from addcomp_spark.terms.clauses import Clauses


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Each array has an entry for every unit. A word is its own head and tail."""

    lexicon: Lexicon
    heads: np.ndarray
    tails: np.ndarray
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    @staticmethod
    def of_words(lexicon: Lexicon) -> Ngrams:
        ids = np.arange(len(lexicon))
        return Ngrams(lexicon, ids, ids, np.ones(len(ids), np.int64))

    @staticmethod
    def of_phrases(phrases: Sequence[str]) -> tuple[Ngrams, np.ndarray]:
        """These phrases and all the runs within them, and the unit of each phrase."""
        split = [phrase.split(" ") for phrase in phrases]
        words = sorted({word for phrase in split for word in phrase})
        ngrams = Ngrams.of_words(Lexicon(pa.array(words, pa.string()), np.zeros(len(words), np.int64)))
        # For each phrase, the units of the current length that start at its words.
        runs = [np.array([ngrams.lexicon.ids[word] for word in phrase]) for phrase in split]
        while longer := [number for number, run in enumerate(runs) if len(run) > 1]:
            pairs = [pair_keys(runs[number][:-1], runs[number][1:]) for number in longer]
            keys = np.unique(np.concatenate(pairs))
            for number, own in zip(longer, pairs, strict=True):
                runs[number] = len(ngrams) + np.searchsorted(keys, own)
            ngrams = ngrams.extended(keys)
        return ngrams, np.concatenate(runs)

    def extended(self, keys: np.ndarray) -> Ngrams:
        """With the next length, whose n-grams are given as keys of their heads and tails."""
        heads, tails = np.divmod(keys, 1 << 32)
        return Ngrams(
            self.lexicon,
            np.concatenate([self.heads, heads]),
            np.concatenate([self.tails, tails]),
            np.concatenate([self.lengths, self.lengths[heads] + 1]),
        )

    def beginnings(self, units: np.ndarray, words: int | np.ndarray) -> np.ndarray:
        """The unit of each one's first so many words."""
        return self._shortened(units, words, self.heads)

    def endings(self, units: np.ndarray, words: int | np.ndarray) -> np.ndarray:
        return self._shortened(units, words, self.tails)

    @cached_property
    def first_words(self) -> np.ndarray:
        return self.beginnings(np.arange(len(self)), 1)

    @cached_property
    def last_words(self) -> np.ndarray:
        return self.endings(np.arange(len(self)), 1)

    def words(self, units: np.ndarray) -> list[np.ndarray]:
        """The word at each place. A short unit's last word fills the places beyond it."""
        words = []
        for _ in range(self.lengths[units].max(initial=2)):
            words.append(self.first_words[units])
            units = self.tails[units]
        return words

    def texts(self, units: np.ndarray) -> pa.Array:
        """Each one's words, joined by spaces."""
        lengths, words = self.lengths[units], np.stack(self.words(units), axis=1)
        spelled = self.lexicon.words.take(words[np.arange(words.shape[1]) < lengths[:, None]])
        return pc.binary_join(pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), spelled), " ")

    def matcher(self, wanted: np.ndarray) -> Matcher:
        """It holds only the n-grams that lie within those wanted, which keeps its tables small."""
        rows = np.full(len(self), -1, np.int32)
        rows[wanted] = np.arange(len(wanted))
        is_needed, levels = rows >= 0, []
        for length in range(self.lengths[wanted].max(initial=1), 1, -1):
            units = np.flatnonzero(is_needed & (self.lengths == length))
            is_needed[self.heads[units]] = is_needed[self.tails[units]] = True
            levels.append(
                (pair_keys(self.heads[units], self.tails[units]), units.astype(np.int32), rows[units])
            )
        words = slice(len(self.lexicon))
        return Matcher(np.append(is_needed[words], False), np.append(rows[words], np.int32(-1)), levels[::-1])

    def _shortened(self, units: np.ndarray, words: int | np.ndarray, shorter: np.ndarray) -> np.ndarray:
        while (is_long := self.lengths[units] > words).any():
            units = np.where(is_long, shorter[units], units)
        return units


@dataclass(frozen=True, eq=False)
class Matcher:
    """An n-gram occurs where its head is followed by its tail, one word on. So it goes length by length."""

    is_needed: np.ndarray  # by word id, with a last entry for UNKNOWN
    word_rows: np.ndarray  # likewise
    levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # keys, units, and rows among the wanted or -1

    def occurrences(self, clauses: Clauses) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each length: the length, the places of the wanted n-grams in order, and their rows."""
        if self.word_rows.max() >= 0:
            places = np.flatnonzero(self.word_rows[clauses.ids] >= 0).astype(np.int32)
            yield 1, places, self.word_rows[clauses.ids[places]]
        places, keys = self._first_pairs(clauses)
        for level, (_, _, rows) in enumerate(self.levels):
            found = look_up(self._tables[level], keys)
            wanted = np.flatnonzero(np.append(rows, -1)[found] >= 0)
            yield level + 2, places[wanted], rows[found[wanted]]
            places, keys = self._next_pairs(clauses, level, places, found)

    def extensions(self, clauses: Clauses) -> tuple[np.ndarray, np.ndarray]:
        """The places and keys of the runs, one word longer than the longest, whose head and tail match."""
        places, keys = self._first_pairs(clauses)
        for level in range(len(self.levels)):
            places, keys = self._next_pairs(clauses, level, places, look_up(self._tables[level], keys))
        return places, keys

    @cached_property
    def _tables(self) -> list[np.ndarray]:
        return [hash_table(keys) for keys, _, _ in self.levels]

    def _first_pairs(self, clauses: Clauses) -> tuple[np.ndarray, np.ndarray]:
        units = np.where(self.is_needed, np.arange(len(self.is_needed), dtype=np.int32), -1)
        return _pairs(np.arange(len(clauses.ids), dtype=np.int32), clauses.ids, units, clauses.starts)

    def _next_pairs(
        self, clauses: Clauses, level: int, places: np.ndarray, found: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return _pairs(places, found, np.append(self.levels[level][1], np.int32(-1)), clauses.starts)


@kernel
def _pairs(
    places: np.ndarray, found: np.ndarray, units: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The place and the key of each two units that start at neighbouring words of a clause."""
    pair_places, keys = np.empty(len(places), np.int32), np.empty(len(places), np.int64)
    size = 0
    for i in range(len(places) - 1):
        head, tail, place = units[found[i]], units[found[i + 1]], places[i]
        pair_places[size], keys[size] = place, np.int64(head) << 32 | tail
        # Without a branch, which the processor could not predict.
        size += (head >= 0) & (tail >= 0) & (places[i + 1] == place + 1) & (not starts[place + 1])
    return pair_places[:size], keys[:size]

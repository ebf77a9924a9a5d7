"""N-grams of any length, in a compact form.

Words and n-grams are numbered together as *units*: the words, then the bigrams, and so on. An n-gram is
known by its *head* and its *tail*, which are the units that are left without its last and its first word.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.targets import pair_keys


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
    def of_phrases(phrases: pa.Array) -> tuple[Ngrams, np.ndarray]:
        """These phrases and all the n-grams within them, and the unit of each phrase.

        A phrase is one word or more, with a space between them.
        """
        split = pc.split_pattern(phrases, " ")
        encoded = split.flatten().dictionary_encode()
        ngrams = Ngrams.of_words(Lexicon(encoded.dictionary, np.zeros(len(encoded.dictionary), np.int64)))
        lengths = split.value_lengths().to_numpy()
        ends = np.cumsum(lengths)
        # For each word of each phrase: the longest unit so far that starts there, and the words that remain.
        units = encoded.indices.to_numpy().astype(np.int64)
        remaining = np.repeat(ends, lengths) - np.arange(len(units))
        for length in range(2, lengths.max(initial=0) + 1):
            starts = np.flatnonzero(remaining >= length)
            keys, indices = np.unique(pair_keys(units[starts], units[starts + 1]), return_inverse=True)
            units[starts] = len(ngrams) + indices
            ngrams = ngrams.extended(*np.divmod(keys, 1 << 32))
        return ngrams, units[ends - lengths]

    def extended(self, heads: np.ndarray, tails: np.ndarray) -> Ngrams:
        """With more n-grams, which are given by their heads and tails."""
        return Ngrams(
            self.lexicon,
            np.concatenate([self.heads, heads]),
            np.concatenate([self.tails, tails]),
            np.concatenate([self.lengths, self.lengths[heads] + 1]),
        )

    def followed_by(self, units: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The n-grams that are these units and one more word each. All must be known."""
        longer = np.flatnonzero(self.lengths > self.lengths[units].min(initial=len(self)))
        known = pa.array(pair_keys(self.heads[longer], self.last_words[longer]))
        return longer[pc.index_in(pair_keys(units, words), known).to_numpy()]

    def prefixes(self, units: np.ndarray, words: int | np.ndarray) -> np.ndarray:
        """The unit of each one's first so many words."""
        return self._shortened(units, words, self.heads)

    def suffixes(self, units: np.ndarray, words: int | np.ndarray) -> np.ndarray:
        return self._shortened(units, words, self.tails)

    @cached_property
    def first_words(self) -> np.ndarray:
        return self.prefixes(np.arange(len(self)), 1)

    @cached_property
    def last_words(self) -> np.ndarray:
        return self.suffixes(np.arange(len(self)), 1)

    def words(self, units: np.ndarray) -> list[np.ndarray]:
        """The word at each position. A short unit's last word fills the positions beyond it."""
        words = []
        for _ in range(self.lengths[units].max(initial=2)):
            words.append(self.first_words[units])
            units = self.tails[units]
        return words

    def texts(self, units: np.ndarray) -> pa.Array:
        """Each one's words, joined by spaces."""
        lengths, words = self.lengths[units], np.stack(self.words(units), axis=1)
        spelled = self.lexicon.words.take(words[np.arange(words.shape[1]) < lengths[:, None]])
        lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), spelled)
        return pc.binary_join(lists, pa.scalar(" ", spelled.type))

    def _shortened(self, units: np.ndarray, words: int | np.ndarray, shorter: np.ndarray) -> np.ndarray:
        while (is_long := self.lengths[units] > words).any():
            units = np.where(is_long, shorter[units], units)
        return units

"""The n-grams that may be terms, and the tests that their counts suffice for. Each test is from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.terms.levels import NgramCounts
from addcomp_spark.terms.parts import split_products
from addcomp_spark.terms.word_stats import WordStats

# A closer look takes 200 bytes for each candidate, in every task.
MAX_CANDIDATES = 1_000_000
# A word that follows the topic less than this is a function word.
_FUNCTION_TOPICALITY = 0.3
_MAX_LINK_OPENING = 1.3
# A word is bound to the one before it from the first of these shares of its uses, and fully at the second.
_BOUND_SHARES = 0.6, 0.8
# A word with one follower in a third of its uses is surely a modifier.
_MODIFIER_SCALE = 3


@dataclass(frozen=True)
class Candidates:
    counted: NgramCounts
    units: np.ndarray

    @staticmethod
    def promising(counted: NgramCounts, min_count: int, longest: int, min_score: float) -> Candidates:
        """Those that are worth a closer look in the corpus: their counts alone leave them this score."""
        lengths = counted.ngrams.lengths
        every = Candidates(
            counted, np.flatnonzero((lengths > 1) & (lengths <= longest) & (counted.uses >= min_count))
        )
        promise = every.cohesion * every.wholeness_as_term * every.last_closes * np.log1p(every.uses)
        hopeful = np.flatnonzero(promise >= min_score)
        best = np.argsort(-promise[hopeful], kind="stable")[:MAX_CANDIDATES]
        return Candidates(counted, every.units[np.sort(hopeful[best])])

    @property
    def stats(self) -> WordStats:
        return self.counted.stats

    @cached_property
    def uses(self) -> np.ndarray:
        return self.counted.uses[self.units]

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.counted.ngrams.lengths[self.units]

    @cached_property
    def words(self) -> list[np.ndarray]:
        """The word at each position. A short run's last word fills the positions beyond it."""
        return self.counted.ngrams.words(self.units)

    @cached_property
    def cohesion(self) -> np.ndarray:
        """Normalised PMI where the run is weakest, with its count less one standard error."""
        counted, total = self.counted, self.stats.total
        by_chance = np.nanmax(split_products(counted.ngrams, counted.uses, self.units), axis=0) / total
        sure = self.uses - np.sqrt(self.uses)
        return np.clip(np.log(sure / by_chance) / np.log(total / sure), 0, 1)

    @cached_property
    def wholeness_as_idiom(self) -> np.ndarray:
        """Low for a fragment, which mostly has the same word before it or after it."""
        return self._wholeness(min_weight=1)

    @cached_property
    def wholeness_as_term(self) -> np.ndarray:
        """The same, but a function word counts half: "United Nations" is whole without its "the"."""
        return self._wholeness(min_weight=0.5)

    @cached_property
    def last_closes(self) -> np.ndarray:
        """Low if the last word seldom ends a clause, as "of" and "human" do."""
        return np.minimum(self.stats.closing[self.counted.ngrams.last_words[self.units]], 1)

    @cached_property
    def fixed_numbers(self) -> np.ndarray:
        """A number at either end is a slot, as in a date, unless it and the other end need each other."""
        first, last, words = self.words[0], self.words[-1], self.counted.ngrams.lexicon.words
        has_letter = pc.match_substring_regex(words, r"\pL").to_numpy(zero_copy_only=False)
        need = self.uses / np.maximum(self.stats.uses[first], self.stats.uses[last])
        return np.where(has_letter[first] & has_letter[last], 1, np.sqrt(need))

    @cached_property
    def ends_need(self) -> np.ndarray:
        """The share of the rarer end word's uses that are in this run."""
        return self.uses / np.minimum(self.stats.uses[self.words[0]], self.stats.uses[self.words[-1]])

    @cached_property
    def first_is_modifier(self) -> np.ndarray:
        """High if the same few content words follow the first word, as they follow "wind" and not "his"."""
        uses, (bigrams, s, t) = self.counted.uses, self._bigrams
        shares = self.stats.topicality[t] * (uses[bigrams] / uses[s]) ** 2
        concentration = np.bincount(s, shares, len(self.stats.uses))
        return np.minimum(_MODIFIER_SCALE * np.sqrt(concentration[self.words[0]]), 1)

    @cached_property
    def first_is_bound(self) -> np.ndarray:
        """High if the first word nearly always follows one function word, as in "situ hybridization"."""
        bigrams, _, t = self._bigrams
        strongest = np.zeros(len(self.stats.uses))
        np.maximum.at(strongest, t, self._bonds[bigrams])
        return strongest[self.words[0]]

    @cached_property
    def second_is_bound(self) -> np.ndarray:
        """The same for the second word and the first, as in "in situ hybridization"."""
        return self._bonds[self.counted.ngrams.prefixes(self.units, 2)]

    @cached_property
    def _bigrams(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The unit of each frequent bigram, and its two words."""
        ngrams = self.counted.ngrams
        units = np.flatnonzero(ngrams.lengths == 2)
        return units, ngrams.heads[units], ngrams.tails[units]

    @cached_property
    def _bonds(self) -> np.ndarray:
        """By unit: how surely a bigram is a function word, and a word that does not occur without it."""
        uses, (bigrams, s, t) = self.counted.uses, self._bigrams
        share = (uses[bigrams] - np.sqrt(uses[bigrams])) / uses[t]  # Less one standard error.
        # One that often opens a clause is an article, or the like.
        is_link = (self.stats.topicality[s] < _FUNCTION_TOPICALITY) & (
            self.stats.opening[s] < _MAX_LINK_OPENING
        )
        bonds = np.zeros(len(uses))
        bonds[bigrams] = is_link * np.interp(share, _BOUND_SHARES, (0, 1))
        return bonds

    @cached_property
    def total_pmi(self) -> np.ndarray:
        """The logarithm of how much likelier the run is than its words would make it by chance."""
        pmi = np.log(self.uses / self.stats.total)
        for position, word in enumerate(self.words):
            pmi -= np.log(self.stats.uses[word] / self.stats.total) * (position < self.lengths)
        return pmi

    def _wholeness(self, min_weight: float) -> np.ndarray:
        """A neighbour has the least weight if it has no topic and is mostly used elsewhere."""
        ngrams, uses = self.counted.ngrams, self.counted.uses
        longer = np.flatnonzero(ngrams.lengths > 2)
        sides = []
        for shorter, words in (ngrams.heads, ngrams.last_words), (ngrams.tails, ngrams.first_words):
            neighbours = words[longer]
            content = np.maximum(self.stats.topicality[neighbours], uses[longer] / uses[neighbours])
            commonest = np.zeros(len(ngrams))
            np.maximum.at(commonest, shorter[longer], uses[longer] * np.minimum(min_weight + 2 * content, 1))
            sides.append(1 - commonest[self.units] / self.uses)
        return np.sqrt(sides[0] * sides[1])

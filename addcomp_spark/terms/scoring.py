"""What makes a run of words a term (docs/terms-method.md).

Each test gives a figure from 0 to 1. Their product is a run's *quality*, and its score is that times the
logarithm of how widely it is used. A run is judged once as a name or term, and once as an idiom.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.terms.habits import lift
from addcomp_spark.terms.levels import Counted
from addcomp_spark.terms.parts import split_products
from addcomp_spark.terms.stored import IDIOM, NAME, TERM
from addcomp_spark.terms.usage import Usage

LEAST_SCORE = 0.2
_LEAST_PROMISE = 0.03
_IDIOM_WEIGHT = 0.5
_LEAST_GAIN = 0.01
# Uses whose surroundings are this alike have half of them in common, and come from a template.
_TEMPLATE_LIKENESS = 1 / 3


@dataclass(frozen=True)
class Candidates:
    """Some n-grams, and the tests that their counts suffice for."""

    counted: Counted
    units: np.ndarray

    @staticmethod
    def promising(counted: Counted, min_count: int, longest: int) -> Candidates:
        """Those that are worth a closer look in the corpus."""
        lengths = counted.ngrams.lengths
        every = Candidates(
            counted, np.flatnonzero((lengths > 1) & (lengths <= longest) & (counted.uses >= min_count))
        )
        promise = every.cohesion * every.wholeness * every.last_closes
        return Candidates(counted, every.units[promise >= _LEAST_PROMISE])

    def gains(self, scores: np.ndarray) -> np.ndarray:
        """What merging each is worth: how much likelier it is than its words by chance, less any doubt."""
        habits, lengths = self.counted.habits, self.counted.ngrams.lengths[self.units]
        gains = np.log(self.uses / habits.total * np.clip(scores, LEAST_SCORE, 1))
        for place, word in enumerate(self.words):
            gains -= np.log(habits.uses[word] / habits.total) * (place < lengths)
        return np.maximum(gains, _LEAST_GAIN)

    @cached_property
    def uses(self) -> np.ndarray:
        return self.counted.uses[self.units]

    @cached_property
    def cohesion(self) -> np.ndarray:
        """Normalised PMI where the run is weakest, with its count less one standard error."""
        counted, total = self.counted, self.counted.habits.total
        highest = np.nanmax(split_products(counted.ngrams, counted.uses, self.units), axis=0)
        sure = np.maximum(self.uses - np.sqrt(self.uses), 1e-3)
        return np.clip(np.log(sure * total / highest) / np.log(total / sure), 0, 1)

    @cached_property
    def wholeness(self) -> np.ndarray:
        """Low for a fragment, which mostly has the same word before it or after it."""
        ngrams, uses = self.counted.ngrams, self.counted.uses
        longer = ngrams.lengths > 2
        sides = []
        for shorter in ngrams.heads, ngrams.tails:
            commonest = np.zeros(len(ngrams))
            np.maximum.at(commonest, shorter[longer], uses[longer])
            sides.append(np.clip(1 - commonest[self.units] / self.uses, 0, 1))
        return np.sqrt(sides[0] * sides[1])

    @cached_property
    def last_closes(self) -> np.ndarray:
        """Low if the last word seldom ends a clause, as "of" and "human" do."""
        return np.minimum(self.counted.habits.closing[self.words[-1]], 1)

    @cached_property
    def fixed_numbers(self) -> np.ndarray:
        """A number at either end is a slot, as in a date, unless it and the other end need each other."""
        counted, first, last = self.counted, self.words[0], self.words[-1]
        has_letter = pc.match_substring_regex(counted.ngrams.lexicon.words, r"\pL").to_numpy(
            zero_copy_only=False
        )
        need = self.uses / np.maximum(counted.uses[first], counted.uses[last])
        return np.where(has_letter[first] & has_letter[last], 1, np.sqrt(need))

    @cached_property
    def words(self) -> list[np.ndarray]:
        """The word at each place. A short run's last word fills the places beyond it."""
        ngrams = self.counted.ngrams
        longest = ngrams.lengths[self.units].max(initial=2)
        return [ngrams.endings(ngrams.beginnings(self.units, place + 1), 1) for place in range(longest)]


@dataclass(frozen=True)
class Judgement:
    candidates: Candidates
    usage: Usage

    @cached_property
    def scores(self) -> np.ndarray:
        return np.maximum(self._term_scores, self._idiom_scores)

    @property
    def types(self) -> np.ndarray:
        return np.select([self.usage.is_name, self._idiom_scores > self._term_scores], [NAME, IDIOM], TERM)

    @cached_property
    def _term_scores(self) -> np.ndarray:
        """Writers mark the two ends of a name themselves, and each capital doubles its score."""
        usage = self.usage
        return self._as_term * (1 + usage.capitals) ** 2 * np.log1p(usage.spread * usage.free / usage.uses)

    @cached_property
    def _idiom_scores(self) -> np.ndarray:
        return self._as_idiom * np.log1p(self.usage.spread) * _IDIOM_WEIGHT

    @cached_property
    def _as_unit(self) -> np.ndarray:
        candidates = self.candidates
        variety = np.clip(1 - self.usage.likeness / _TEMPLATE_LIKENESS, 0, 1)
        return candidates.cohesion * candidates.wholeness * candidates.fixed_numbers * variety

    @cached_property
    def _as_term(self) -> np.ndarray:
        return self._as_unit * self._first_opens() * self.candidates.last_closes * self._holds_together()

    @cached_property
    def _as_idiom(self) -> np.ndarray:
        """A set phrase holds a function word, can end a clause or be one, and seldom opens like one."""
        usage, words, habits = self.usage, self.candidates.words, self.candidates.counted.habits
        plainest = 1 - np.min([habits.topicality[word] for word in words], axis=0)
        closes = np.minimum(lift(usage.closes, usage.uses * habits.clause_rate), 1)
        stands_alone = np.log(2 + usage.alone) / np.log(2 + usage.uses)
        no_opener = np.minimum(1 / habits.opening[words[0]], 1) ** 0.5
        return self._as_unit * plainest * closes * stands_alone * no_opener * (1 - usage.capitals)

    def _first_opens(self) -> np.ndarray:
        """Low for a dangling first word: one that has no topic, no capital, and many other uses."""
        habits, first, capitals = (
            self.candidates.counted.habits,
            self.candidates.words[0],
            self.usage.capitals,
        )
        belongs = _any_of(habits.topicality[first], self.usage.uses / habits.uses[first], capitals)
        return belongs**2 * np.minimum(1 / habits.opening[first] + capitals, 1) ** 0.5

    def _holds_together(self) -> np.ndarray:
        """Low for a function word inside, unless the run is a name or its ends need each other.

        A word that often starts a clause, as "and" does and "of" does not, is a seam and needs more.
        """
        candidates, habits = self.candidates, self.candidates.counted.habits
        words, lengths = candidates.words, candidates.counted.ngrams.lengths[candidates.units]
        need = self.usage.uses / np.minimum(habits.uses[words[0]], habits.uses[words[-1]])
        weakest = np.ones(len(need))
        for place, word in enumerate(words[1:-1], 1):
            seam = np.minimum(habits.opening[word], 1)
            link = _any_of(habits.topicality[word] ** 2, need ** (1 + seam), self.usage.capitals * (1 - seam))
            weakest = np.minimum(weakest, np.where(place < lengths - 1, link, 1))
        return weakest


def _any_of(*chances: np.ndarray) -> np.ndarray:
    return 1 - np.prod([1 - np.clip(chance, 0, 1) for chance in chances], axis=0)

"""What makes a run of words a term (docs/terms.md).

A run is judged twice: as a name or term, and as an idiom. Each time, tests from 0 to 1 are multiplied with
the logarithm of how widely it is used. The higher result is its score.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.terms.candidates import Candidates
from addcomp_spark.terms.stored import IDIOM, NAME, TERM
from addcomp_spark.terms.usage import Usage
from addcomp_spark.terms.word_stats import lift

# Below this, most runs are free combinations of words.
MIN_SCORE = 0.2
# A word with this share of the corpus is half a function word even if it follows the topic, as "his" does.
_VERY_COMMON = 0.005
# From the first value of each pair a word may be an article or a noun, and at the second it surely is.
_ARTICLE_SHARES, _NOUN_TOPICALITIES = (0.025, 0.035), (0.75, 0.9)
_EVERYDAY_SHARE, _MAX_EVERYDAY_TOPICALITY = 0.001, 0.6
_MIN_GAIN = 0.01
# Uses whose surroundings are this alike have half of them in common, and come from a template.
_TEMPLATE_LIKENESS = 1 / 3


@dataclass(frozen=True)
class TermScorer:
    candidates: Candidates
    usage: Usage

    @cached_property
    def scores(self) -> np.ndarray:
        return np.maximum(self._as_term, self._as_idiom)

    @property
    def types(self) -> np.ndarray:
        is_idiom = (self._as_idiom > self._as_term) & ~self._is_technical()
        return np.select([self.usage.is_name, is_idiom], [NAME, IDIOM], TERM)

    @property
    def gains(self) -> np.ndarray:
        """What merging each is worth: its likelihood against that of its words, less any doubt."""
        doubt = -2 * np.log(np.clip(self.scores, MIN_SCORE, 1))
        return np.maximum(self.candidates.total_pmi - doubt, _MIN_GAIN)

    @cached_property
    def _as_unit(self) -> np.ndarray:
        variety = np.clip(1 - self.usage.likeness / _TEMPLATE_LIKENESS, 0, 1)
        return self.candidates.cohesion * self.candidates.fixed_numbers * variety

    @cached_property
    def _as_term(self) -> np.ndarray:
        """Writers mark the two ends of a name themselves, and each capital doubles the score."""
        candidates, usage = self.candidates, self.usage
        edges = candidates.wholeness_as_term * self._first_belongs() * candidates.last_closes
        free_use = np.log1p(usage.spread * usage.free / usage.uses)
        return self._as_unit * edges * self._holds_together() * (1 + usage.capitals) ** 2 * free_use

    @cached_property
    def _as_idiom(self) -> np.ndarray:
        """A set phrase is made of everyday words, and can end a clause or be one."""
        candidates, usage, stats = self.candidates, self.usage, self.candidates.stats
        everyday = [
            (1 - stats.topicality[word]) * (position < candidates.lengths)
            for position, word in enumerate(candidates.words)
        ]
        plainness = (
            np.sum(everyday, axis=0)
            / candidates.lengths
            * (1 - np.maximum(usage.capitals, usage.last_capitals))
        )
        closes = np.minimum(lift(usage.closes, usage.uses * stats.clause_rate), 1)
        stands_alone = np.log(1.5 + usage.alone) / np.log(1.5 + usage.uses)
        edges = candidates.wholeness_as_idiom * self._starts_no_clause * self._is_no_noun_phrase() * closes
        return self._as_unit * plainness * edges * stands_alone * np.log1p(usage.spread)

    @cached_property
    def _starts_no_clause(self) -> np.ndarray:
        """Low if the first word is a usual start of a clause, as in "he said" and "but now"."""
        opening = self.candidates.stats.opening[self.candidates.words[0]]
        return np.sqrt(np.minimum(1 / opening + self.usage.capitals, 1))

    def _is_no_noun_phrase(self) -> np.ndarray:
        """Low for a word of the topic after one of the very commonest words, as in "the city"."""
        candidates, stats = self.candidates, self.candidates.stats
        is_article = np.interp(stats.uses[candidates.words[0]] / stats.total, _ARTICLE_SHARES, (0, 1))
        return 1 - is_article * np.interp(stats.topicality[candidates.words[-1]], _NOUN_TOPICALITIES, (0, 1))

    def _is_technical(self) -> np.ndarray:
        """Whether it has no everyday word, or is long and starts with a word of the topic."""
        candidates, stats = self.candidates, self.candidates.stats
        is_everyday = (stats.uses > _EVERYDAY_SHARE * stats.total) & (
            stats.topicality < _MAX_EVERYDAY_TOPICALITY
        )
        has_everyday_word = np.any([is_everyday[word] for word in candidates.words], axis=0)
        is_topical = stats.topicality[candidates.words[0]] > _MAX_EVERYDAY_TOPICALITY
        return ~has_everyday_word | (is_topical & (candidates.lengths > 3))

    def _first_belongs(self) -> np.ndarray:
        """Low for a dangling first word: one with no topic and no capital, which is common elsewhere."""
        candidates, counted, stats = self.candidates, self.candidates.counted, self.candidates.stats
        first, rest = candidates.words[0], counted.ngrams.tails[candidates.units]
        topicality, commonness = stats.topicality[first], stats.uses[first] / stats.total / _VERY_COMMON
        has_topic = topicality / (1 + commonness)
        # The main word of a field is common, and so evenly spread that it seems to have no topic.
        is_core = (
            np.minimum(2 * topicality, 1) ** 2 * np.minimum(commonness, 1) * candidates.first_is_modifier
        )
        needs_the_rest = candidates.uses / stats.uses[first]
        is_needed = topicality * (candidates.uses / counted.uses[rest]) ** 2
        is_bound_to = candidates.second_is_bound * (candidates.lengths > 2)
        belongs = _any_of(has_topic, is_core, self.usage.capitals, needs_the_rest, is_needed, is_bound_to)
        is_fragment = candidates.first_is_bound * (1 - self.usage.capitals) ** 2
        return belongs**2 * self._starts_no_clause * (1 - is_fragment)

    def _holds_together(self) -> np.ndarray:
        """Low for a function word inside, unless the run is a name or its ends need each other.

        A word that often starts a clause, as "and" does and "of" does not, is a *seam*. Only a name holds
        across one, and only if its ends need each other.
        """
        candidates, stats, capitals = self.candidates, self.candidates.stats, self.usage.capitals
        need = candidates.ends_need
        across_link, across_seam = _any_of(np.sqrt(need), capitals), need**2 * capitals
        weakest = np.ones(len(need))
        for position, word in enumerate(candidates.words[1:], 1):
            seam = np.minimum(stats.opening[word], 1) ** 2
            holds = _any_of(stats.topicality[word] ** 2, seam * across_seam + (1 - seam) * across_link)
            weakest = np.minimum(weakest, np.where(position < candidates.lengths - 1, holds, 1))
        return weakest


def _any_of(*chances: np.ndarray) -> np.ndarray:
    return 1 - np.prod([1 - np.clip(chance, 0, 1) for chance in chances], axis=0)

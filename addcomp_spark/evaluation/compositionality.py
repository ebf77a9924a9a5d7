"""Scoring the compositionality of phrases against people's ratings, beside what their counts alone give."""

from functools import partial

import numpy as np

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.phrase_lists import phrase_words
from addcomp_spark.counting.reader import Counts
from addcomp_spark.evaluation.bootstrap import UNDEFINED, Estimate, correlation, estimate, resampled_spearman
from addcomp_spark.evaluation.datasets import RatedPhrases
from addcomp_spark.evaluation.results import ALL, Result
from addcomp_spark.phrases.ranking import RELIABLE_COUNT
from addcomp_spark.phrases.single import Phrase
from addcomp_spark.phrases.stage import store_prerequisites

SCORE, BASELINE, DIFFERENCE = "compositionality", "count alone", "difference"
# The fewest occurrences that a phrase needs in each section.
SECTIONS = {f"seen {RELIABLE_COUNT} times": RELIABLE_COUNT, ALL: 1}


def score_compositionality(counts: Counts, dataset: RatedPhrases) -> list[Result]:
    """Spearman's ρ for the score, for the count alone, and their difference under a paired bootstrap."""
    occurrences, scores = _measure(counts, dataset)
    results = []
    for section, min_count in SECTIONS.items():
        kept = (occurrences >= min_count) & ~np.isnan(scores)
        result = partial(Result, dataset=dataset.name, task=dataset.task, section=section, total=len(kept))
        for system, found in _compare(scores[kept], occurrences[kept], dataset.ratings[kept]).items():
            results.append(result(system=system, covered=int(kept.sum()), **found))
    return results


def _measure(counts: Counts, dataset: RatedPhrases) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's count and score: 0 and NaN if it does not occur, or has no score."""
    store_prerequisites(counts)
    normalize, size = normalizer(counts.store), len(dataset.items)
    occurrences, scores = np.zeros(size), np.full(size, np.nan)
    with progress.step(f"Measuring the phrases of {dataset.name}"):
        for index, (text,) in enumerate(dataset.items):
            words = phrase_words(text, normalize)
            if len(words) > 1 and (phrase := Phrase(counts, " ".join(words))).count:
                occurrences[index], scores[index] = phrase.count, phrase.figures[SCORE]
            progress.advance(index + 1, size)
    return occurrences, scores


def _compare(scores: np.ndarray, occurrences: np.ndarray, ratings: np.ndarray) -> dict[str, Estimate]:
    ours, baseline = correlation(scores, ratings), correlation(occurrences, ratings)
    difference = UNDEFINED
    if ours["score"] is not None and baseline["score"] is not None:
        paired = resampled_spearman(scores, ratings) - resampled_spearman(occurrences, ratings)
        difference = estimate(ours["score"] - baseline["score"], paired)
    return {SCORE: ours, BASELINE: baseline, DIFFERENCE: difference}

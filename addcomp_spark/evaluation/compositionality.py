"""Scoring the compositionality of phrases against people's ratings, beside what their counts alone give."""

import numpy as np

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.listed import store_listed
from addcomp_spark.counting.phrase_lists import phrase_words
from addcomp_spark.counting.reader import Counts
from addcomp_spark.evaluation.bootstrap import UNDEFINED, Estimate, correlation, estimate, resampled_spearman
from addcomp_spark.evaluation.datasets import RatedPhrases
from addcomp_spark.evaluation.results import ALL, Result
from addcomp_spark.phrases.estimates import RELIABLE_COUNT
from addcomp_spark.phrases.literalness import compositionality
from addcomp_spark.phrases.ranking import choose_scheme

SCORE, BASELINE, DIFFERENCE = "compositionality", "count alone", "difference"
# The fewest occurrences that a phrase needs in each section.
SECTIONS = {f"seen {RELIABLE_COUNT} times": RELIABLE_COUNT, ALL: 1}


def list_phrases(counts: Counts, dataset: RatedPhrases) -> dict[int, tuple[str, str]]:
    """Make the phrases of two words targets of the run, and return them by their place in the data set."""
    normalize = normalizer(counts.store)
    words = [phrase_words(phrase, normalize) for (phrase,) in dataset.items]
    pairs = {place: (pair[0], pair[1]) for place, pair in enumerate(words) if len(pair) == 2}
    store_listed(counts, list(pairs.values()))
    return pairs


def score_compositionality(counts: Counts, dataset: RatedPhrases) -> list[Result]:
    """Spearman's ρ for the score, for the count alone, and their difference under a paired bootstrap."""
    occurrences, scores = _measure(counts, dataset)
    results = []
    for section, least in SECTIONS.items():
        kept = (occurrences >= least) & ~np.isnan(scores)
        for system, found in _compare(scores[kept], occurrences[kept], dataset.ratings[kept]).items():
            results.append(
                Result(
                    dataset=dataset.name,
                    task=dataset.task,
                    section=section,
                    system=system,
                    covered=int(kept.sum()),
                    total=len(kept),
                    **found,
                )
            )
    return results


def _measure(counts: Counts, dataset: RatedPhrases) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's count and score: 0 and NaN if it is not two lexicon words that occur together."""
    scheme = choose_scheme(counts, None)
    pairs, size = list_phrases(counts, dataset), len(dataset.items)
    if len(pairs) < size:
        progress.log.warning("%d rated phrases are not two words, and are left out", size - len(pairs))
    s, t = (np.array([counts.lexicon.ids.get(pair[i], -1) for pair in pairs.values()], int) for i in (0, 1))
    targets = counts.targets(scheme.phrase, listed=True)
    ids = targets.find(s, t, ordered=KINDS[scheme.phrase].is_labelled)
    places, ids = np.array(list(pairs), int)[ids >= 0], ids[ids >= 0]
    occurrences, scores = np.zeros(size), np.full(size, np.nan)
    occurrences[places], scores[places] = targets.counts[ids], compositionality(counts, scheme, ids)[SCORE]
    return occurrences, scores


def _compare(scores: np.ndarray, occurrences: np.ndarray, ratings: np.ndarray) -> dict[str, Estimate]:
    ours, baseline = correlation(scores, ratings), correlation(occurrences, ratings)
    difference = UNDEFINED
    if ours["score"] is not None and baseline["score"] is not None:
        paired = resampled_spearman(scores, ratings) - resampled_spearman(occurrences, ratings)
        difference = estimate(ours["score"] - baseline["score"], paired)
    return {SCORE: ours, BASELINE: baseline, DIFFERENCE: difference}

"""Scores from the cosines of pairs of texts: against every single rating (section 6.1), or among choices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from addcomp_spark.evaluation.bootstrap import UNDEFINED, Estimate, accuracy, area_under_curve, correlation
from addcomp_spark.evaluation.coverage import Coverage, Sections
from addcomp_spark.evaluation.datasets import RatedPairs
from addcomp_spark.evaluation.results import ACCURACY, AUC, SPEARMAN, Result
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import cosines, tensor_cosines

UPPER_BOUND = "upper bound"
_MEASURES = {SPEARMAN: correlation, AUC: area_under_curve}

Pairs = Sequence[tuple[str, ...]]

# An unreduced vector is as long as the lexicon.
_PAIRS_PER_BATCH = 128


def score_pairs(pairs: RatedPairs, coverage: Coverage, system: System) -> Iterator[Result]:
    return _results(pairs, coverage, system.name, _pair_cosines(system, pairs.items))


def score_tensor(pairs: RatedPairs, coverage: Coverage, system: System) -> Iterator[Result]:
    """In the sections where each covered pair is two phrases of one length."""
    cosines = _tensor_product_cosines(system, pairs.items)
    for section, members in _sections(pairs, coverage).items():
        scored = members & coverage.shared
        if scored.any() and not np.isnan(cosines[scored]).any():
            rho = _estimate(pairs, SPEARMAN, cosines, scored)
            result = coverage.result(system.name, section, members, SPEARMAN, rho, UNDEFINED)
            yield replace(result, system=f"{system.name} (tensor)")


def upper_bound(pairs: RatedPairs, coverage: Coverage) -> Iterator[Result]:
    """The score of each pair's mean rating (Table 6), if the data set has the single ratings."""
    if len(pairs.ratings) > len(pairs.items):
        means = np.round(np.bincount(pairs.rated, pairs.ratings) / np.bincount(pairs.rated), 10)
        yield from _results(pairs, coverage, UPPER_BOUND, means)


def _results(pairs: RatedPairs, coverage: Coverage, system: str, predicted: np.ndarray) -> Iterator[Result]:
    is_yes_or_no = set(pairs.ratings) == {0, 1}
    for section, members in _sections(pairs, coverage).items():
        for measure in [SPEARMAN, AUC] if is_yes_or_no else [SPEARMAN]:
            covered = _estimate(pairs, measure, predicted, members & coverage.shared)
            is_whole = coverage.shared[members].all()
            every = covered if is_whole else _estimate(pairs, measure, predicted, members)
            yield coverage.result(system, section, members, measure, covered, every)


def _sections(pairs: RatedPairs, coverage: Coverage) -> Sections:
    """Reversed pairs stand apart: an average cannot tell "s t" from "t s", and gives them all cosine 1."""
    words = ([term.lower().replace("_", " ").split() for term in item] for item in pairs.items)
    is_reversed = np.array([a != b and a == b[::-1] for a, b in words])
    return coverage.sections(
        {"reversed": is_reversed, "not reversed": ~is_reversed} if is_reversed.any() else {}
    )


def _estimate(pairs: RatedPairs, measure: str, predicted: np.ndarray, scored: np.ndarray) -> Estimate:
    kept = scored[pairs.rated]
    return _MEASURES[measure](predicted[pairs.rated[kept]], pairs.ratings[kept], pairs.rated[kept])


def score_choices(coverage: Coverage, system: System) -> Iterator[Result]:
    """The share of phrases whose nearest choice is the right one (Turney 2012).

    Choices that tie share the point, so a phrase that cannot be encoded scores what chance would.
    """
    questions = coverage.dataset.items
    pairs = [(phrase, choice) for phrase, *choices in questions for choice in choices]
    cosines = _pair_cosines(system, pairs).reshape(len(questions), -1)
    is_nearest = cosines == cosines.max(axis=1, keepdims=True)
    points = is_nearest[:, 0] / is_nearest.sum(axis=1)
    for section, members in coverage.sections().items():
        covered, every = accuracy(points[members & coverage.shared]), accuracy(points[members])
        yield coverage.result(system.name, section, members, ACCURACY, covered, every)


def _pair_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """A pair that the system cannot encode gets a neutral cosine: the median of the others."""
    encodable = set(filter(system.can_encode, {text for pair in pairs for text in pair}))
    indices = [index for index, pair in enumerate(pairs) if encodable.issuperset(pair)]
    if not indices:
        return np.zeros(len(pairs))
    found = []
    for batch in _batches(indices):
        a, b = (system.encode([pairs[index][side] for index in batch]) for side in (0, 1))
        found.append(cosines(a, b))
    known = np.concatenate(found)
    every = np.full(len(pairs), np.median(known))
    every[indices] = known
    return every


def _tensor_product_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """NaN unless a pair is two covered phrases of one length."""
    terms = [[system.vocabulary.find(text) or () for text in pair] for pair in pairs]
    by_length = defaultdict(list)
    for index, (a, b) in enumerate(terms):
        if len(a) == len(b) > 1:
            by_length[len(a)].append(index)
    found = np.full(len(pairs), np.nan)
    for indices in by_length.values():
        for batch in _batches(indices):
            firsts, seconds = zip(*(terms[index] for index in batch), strict=True)
            found[batch] = tensor_cosines(system.vectors, firsts, seconds)
    return found


def _batches(indices: list[int]) -> list[list[int]]:
    return [indices[start : start + _PAIRS_PER_BATCH] for start in range(0, len(indices), _PAIRS_PER_BATCH)]

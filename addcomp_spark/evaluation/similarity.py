"""How well the cosines of pairs agree with every single rating of them (section 6.1)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from addcomp_spark.evaluation.bootstrap import UNDEFINED, Estimate, area_under_curve, correlation
from addcomp_spark.evaluation.cosines import pair_cosines, tensor_product_cosines
from addcomp_spark.evaluation.coverage import Coverage, Sections
from addcomp_spark.evaluation.datasets import RatedPairs
from addcomp_spark.evaluation.results import AUC, SPEARMAN, Result
from addcomp_spark.evaluation.systems import System

UPPER_BOUND = "upper bound"
_MEASURES = {SPEARMAN: correlation, AUC: area_under_curve}


def score_pairs(pairs: RatedPairs, coverage: Coverage, system: System) -> Iterator[Result]:
    return _results(pairs, coverage, system.name, pair_cosines(system, pairs.items))


def score_tensor(pairs: RatedPairs, coverage: Coverage, system: System) -> Iterator[Result]:
    """In the sections where each covered pair is two phrases of one length."""
    cosines = tensor_product_cosines(system, pairs.items)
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
            every = (
                covered if coverage.shared[members].all() else _estimate(pairs, measure, predicted, members)
            )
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

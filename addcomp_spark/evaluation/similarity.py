"""Spearman's ρ between the cosines of pairs and every single rating of them (section 6.1)."""

from collections.abc import Iterator, Sequence

import numpy as np

from addcomp_spark.evaluation.bootstrap import Estimate, correlation
from addcomp_spark.evaluation.coverage import Coverage, Sections
from addcomp_spark.evaluation.datasets import RatedPairs
from addcomp_spark.evaluation.results import ALL, SPEARMAN, Result
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import COMPOSITIONS, WordVectors
from addcomp_spark.model.vocabulary import Term

UPPER_BOUND = "upper bound"
# An unreduced vector is as long as the lexicon.
_PAIRS_A_BATCH = 128


def score_pairs(pairs: RatedPairs, coverage: Coverage, system: System, *, tensor: bool) -> Iterator[Result]:
    """The tensor product is scored in the sections where each pair is two phrases of one length."""
    terms = coverage.shared_terms(system)
    vectors = system.vectors(term for pair in terms for term in pair) if terms else None
    for composition in COMPOSITIONS if tensor else ["additive"]:
        cosines = np.full(len(pairs.items), np.nan)
        if vectors:
            cosines[coverage.shared] = _cosines(vectors, terms, composition)
        for section, members in _sections(pairs, coverage).items():
            scored = members & coverage.shared
            if composition == "additive" or (scored.any() and not np.isnan(cosines[scored]).any()):
                label = system.name if composition == "additive" else f"{system.name} ({composition})"
                yield coverage.result(
                    system.name, section, members, SPEARMAN, _rho(pairs, cosines, scored), label
                )


def upper_bound(pairs: RatedPairs, coverage: Coverage) -> Iterator[Result]:
    """The ρ of each pair's mean rating (Table 6), if the data set has the single ratings."""
    if len(pairs.ratings) > len(pairs.items):
        means = np.round(np.bincount(pairs.rated, pairs.ratings) / np.bincount(pairs.rated), 10)
        for section, members in _sections(pairs, coverage).items():
            estimate = _rho(pairs, means, members & coverage.shared)
            yield coverage.result(UPPER_BOUND, section, members, SPEARMAN, estimate)


def _sections(pairs: RatedPairs, coverage: Coverage) -> Sections:
    """Reversed pairs stand apart: an average cannot tell "s t" from "t s", and gives them all cosine 1."""
    words = ([term.lower().replace("_", " ").split() for term in item] for item in pairs.items)
    is_reversed = np.array([a != b and a == b[::-1] for a, b in words])
    apart = {"reversed": is_reversed, "not reversed": ~is_reversed} if is_reversed.any() else {}
    return {**coverage.named_sections(), **apart, ALL: np.ones(len(pairs.items), bool)}


def _cosines(vectors: WordVectors, pairs: Sequence[tuple[Term, ...]], composition: str) -> np.ndarray:
    """NaN where the composition does not apply."""
    shapes = np.array([(len(a), len(b)) for a, b in pairs])
    cosines = np.full(len(pairs), np.nan)
    for shape in np.unique(shapes, axis=0):
        if composition == "additive" or shape[0] == shape[1] > 1:
            places = np.flatnonzero((shapes == shape).all(axis=1))
            for batch in np.array_split(places, 1 + len(places) // _PAIRS_A_BATCH):
                a, b = zip(*(pairs[place] for place in batch), strict=True)
                cosines[batch] = COMPOSITIONS[composition](vectors, a, b)
    return cosines


def _rho(pairs: RatedPairs, predicted: np.ndarray, scored: np.ndarray) -> Estimate:
    kept = scored[pairs.rated]
    return correlation(predicted[pairs.rated[kept]], pairs.ratings[kept], pairs.rated[kept])

"""Scoring several systems on the items that all of them cover, over one seed or many."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, islice
from statistics import fmean, stdev
from typing import Any

from addcomp_spark import progress
from addcomp_spark.evaluation.analogies import score_analogies
from addcomp_spark.evaluation.choosing import LazySystem
from addcomp_spark.evaluation.coverage import Coverage, cover
from addcomp_spark.evaluation.datasets import Choices, Dataset, RatedPairs
from addcomp_spark.evaluation.results import Result
from addcomp_spark.evaluation.similarity import score_choices, score_pairs, score_tensor, upper_bound
from addcomp_spark.evaluation.systems import System


def compare(
    datasets: Sequence[Dataset], chosen: Sequence[LazySystem], *, seeds: int, tensor: bool
) -> list[list[Result]]:
    """The results for each data set. One retraining serves all of them."""
    systems = [lazy.load() for lazy in chosen]
    coverages = [cover(dataset, systems) for dataset in datasets]
    # A larger vocabulary holds more wrong answers, so all systems choose among the same words.
    words = set.intersection(*(set(system.vocabulary.ids) for system in systems))
    results: list[list[Result]] = [[] for _ in datasets]
    for lazy, system in zip(chosen, systems, strict=True):
        with progress.step(f"Scoring {lazy.name}"):
            versions = islice(chain([system], lazy.retrainings()), seeds)
            by_seed = [
                [_score(coverage, version, words, tensor) for coverage in coverages] for version in versions
            ]
        for found, repeats in zip(results, zip(*by_seed, strict=True), strict=True):
            found += map(_over_seeds, zip(*repeats, strict=True))
    for found, coverage in zip(results, coverages, strict=True):
        if isinstance(coverage.dataset, RatedPairs):
            found += upper_bound(coverage.dataset, coverage)
    return results


def score(dataset: Dataset, system: System) -> list[Result]:
    """One system on its own."""
    return _score(cover(dataset, [system]), system, system.vocabulary.ids, tensor=False)


def _score(coverage: Coverage, system: System, words: Collection[str], tensor: bool) -> list[Result]:
    dataset = coverage.dataset
    if isinstance(dataset, RatedPairs):
        products = score_tensor(dataset, coverage, system) if tensor else []
        return [*score_pairs(dataset, coverage, system), *products]
    if isinstance(dataset, Choices):
        return list(score_choices(coverage, system))
    return list(score_analogies(coverage, system, words))


def _over_seeds(repeats: Sequence[Result]) -> Result:
    """The mean score and its sample standard deviation. The interval is the mean of the intervals."""
    scores = [result.score for result in repeats if result.score is not None]
    if len(scores) < 2:
        return max(repeats, key=lambda result: result.score is not None)
    means: dict[str, Any] = {}
    for key in ("score", "low", "high", "score_all", "low_all", "high_all"):
        values = [value for result in repeats if (value := getattr(result, key)) is not None]
        means[key] = fmean(values) if values else None
    return replace(repeats[0], **means, sd=stdev(scores), seeds=len(scores))

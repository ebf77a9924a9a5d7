"""The share of phrases whose nearest choice is the right one (Turney 2012)."""

from collections.abc import Iterator

from addcomp_spark.evaluation.bootstrap import accuracy
from addcomp_spark.evaluation.cosines import pair_cosines
from addcomp_spark.evaluation.coverage import Coverage
from addcomp_spark.evaluation.results import ACCURACY, Result
from addcomp_spark.evaluation.systems import System


def score_choices(coverage: Coverage, system: System) -> Iterator[Result]:
    """Choices that tie share the point, so a phrase that cannot be encoded scores what chance would."""
    questions = coverage.dataset.items
    pairs = [(phrase, choice) for phrase, *choices in questions for choice in choices]
    cosines = pair_cosines(system, pairs).reshape(len(questions), -1)
    is_nearest = cosines == cosines.max(axis=1, keepdims=True)
    points = is_nearest[:, 0] / is_nearest.sum(axis=1)
    for section, members in coverage.sections().items():
        covered, every = accuracy(points[members & coverage.shared]), accuracy(points[members])
        yield coverage.result(system.name, section, members, ACCURACY, covered, every)

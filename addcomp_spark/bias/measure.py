"""Measuring the bias of a counted run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from addcomp_spark import progress
from addcomp_spark.bias.stage import store_bias
from addcomp_spark.counting.kinds import SCHEMES, Scheme
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.errors import InputError, name_list, require_choice
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.natural import NORMALIZATIONS
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import Transform, parse_transform

DEFAULT_TRANSFORMS: Sequence[str] = ("ln", "sqrt")


def measure_bias(
    run: PathLike,
    *,
    transforms: str | Sequence[str] = DEFAULT_TRANSFORMS,
    schemes: str | Sequence[str] | None = None,
    normalize: str = "contexts",
    spark: Session = None,
) -> list[dict[str, Any]]:
    """Fill the run's ``bias`` table, and return a summary for each scheme and transform.

    By default it measures every scheme whose kinds are counted. Spark is needed only to reach a remote run.
    """
    parsed = parse_vector_options(transforms, normalize)
    counts = Counts(RunStore.open(run, spark))
    chosen = choose_schemes(counts, schemes)
    warn_of_low_threshold(counts, parsed)
    return [store_bias(Vectors(counts, transform, normalize), s) for s in chosen for transform in parsed]


def choose_schemes(counts: Counts, names: str | Sequence[str] | None) -> list[Scheme]:
    chosen = counts.schemes() if names is None else [SCHEMES[s] for s in name_list("scheme", names, SCHEMES)]
    if not chosen:
        needs = "; ".join(f"{scheme.name} needs {', '.join(scheme.kinds)}" for scheme in SCHEMES.values())
        raise InputError(
            f"{counts.store.root} lacks the kinds for any scheme ({needs}). Run `addcomp count` again."
        )
    for scheme in chosen:
        counts.stages(*scheme.kinds)  # A missing kind is reported before any work.
    return chosen


def warn_of_low_threshold(counts: Counts, transforms: Sequence[Transform]) -> None:
    usual = default_min_count(counts.tokens)
    if 2 * counts.min_count < usual and any(transform.function is np.log for transform in transforms):
        progress.log.warning(
            "--min-count %d is too low for ln: the vectors of rare bigrams are mostly noise, so few will be "
            "within the bound. Go by sqrt, or count again at about %d, which suits a corpus of this size.",
            counts.min_count,
            usual,
        )


def parse_vector_options(transforms: str | Sequence[str], normalize: str) -> list[Transform]:
    require_choice("normalisation", normalize, NORMALIZATIONS)
    return [parse_transform(name) for name in name_list("transform", transforms)]

"""How far the norms of natural phrase vectors spread, against λ (Figure 8)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.papers.diagnostics.study import Study, plain_table
from addcomp_spark.storage.store import Output
from addcomp_spark.vectors.natural import Space, sparse_part
from addcomp_spark.vectors.transforms import parse_transform

LAMBDAS = np.arange(11) / 10
# Section 5.3 says that most norms lie this near 1 while λ < 0.5.
_NEAR = 0.1
# Norms this far below the centroid's are rounding error: all phrases have one and the same vector.
_MIN_SPREAD = 1e-6


def check_norms(study: Study) -> Output:
    spread = spread_of_norms(study.counts.matrix("unordered"))
    sd, near_one = spread["sd"], spread["near_one"]
    figures = {
        "sd": sd,
        "least_near_one": near_one[LAMBDAS < 0.5].min(),
        "growth": sd[-1] / (sd[0] or np.nan),
    }
    return Output({"by_lambda": plain_table(power=LAMBDAS, **spread)}, figures)


def spread_of_norms(phrases: StoredMatrix) -> dict[str, np.ndarray]:
    """For each λ, the deviation of the norms and the share that are near 1. Two passes serve all λ."""
    sums = sum(np.array([p.sum(axis=0) for p in _sparse_parts(rows)]) for _, rows in phrases.partitions())
    centroids = np.asarray(sums) / phrases.shape[0]
    spaces = [Space(centroid, 1.0, is_centred=True) for centroid in centroids]
    norms = np.hstack(
        [list(map(Space.norms, spaces, _sparse_parts(rows))) for _, rows in phrases.partitions()]
    )
    means = norms.mean(axis=1)
    differ = means > _MIN_SPREAD * np.linalg.norm(centroids, axis=1)
    norms /= np.where(differ, means, np.nan)[:, None]
    near_one = np.where(differ, np.mean(np.abs(norms - 1) <= _NEAR, axis=1), np.nan)
    return {"sd": norms.std(axis=1), "near_one": near_one}


def _sparse_parts(counts: csr_array) -> Iterator[csr_array]:
    """(n·p + 1)^λ − 1 for each λ in turn, in one reused buffer. The scale c absorbs the missing factor."""
    parts = sparse_part(counts, parse_transform("ln"))
    yield parts
    step = np.exp(parts.data * LAMBDAS[1])
    powers = np.ones(len(step))
    for _ in LAMBDAS[1:]:
        powers *= step  # Far quicker than a power.
        np.subtract(powers, 1, out=parts.data)
        yield parts

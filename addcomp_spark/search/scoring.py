"""What all rankings share. Scores have a row for each query, and a document scores by its best passage."""

import numpy as np

from addcomp_spark.search.index import SearchIndex

_GROUP_SIZE = 16


def cosines(vectors: np.ndarray, index: SearchIndex) -> np.ndarray:
    """With each passage."""
    return index.vectors.products(vectors, np.arange(len(index.owners)))


def best_passages(scores: np.ndarray, index: SearchIndex) -> np.ndarray:
    """From a column for each passage to one for each document."""
    best = scores.take(index.first_passages, axis=1)
    later = index.later_passages
    cells = np.arange(0, best.size, best.shape[1])[:, None] + index.owners[later]
    np.maximum.at(best.ravel(), cells.ravel(), scores.take(later, axis=1).ravel())
    return best


def highest(scores: np.ndarray, top: int) -> np.ndarray:
    """The indices of the highest scores above -inf. Of equal scores, the earlier comes first."""
    groups = len(scores) // _GROUP_SIZE
    # The maxima of groups give a threshold that is a little too low, at a fraction of the cost.
    some = scores[: groups * _GROUP_SIZE].reshape(-1, groups).max(axis=0) if groups > 2 * top else scores
    threshold = np.partition(some, -top)[-top] if top < len(some) else -np.inf
    [found] = (scores >= threshold if threshold > -np.inf else scores > threshold).nonzero()
    return found[(-scores[found]).argsort(kind="stable")[:top]]

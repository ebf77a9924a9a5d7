"""The word pairs whose composed vectors are nearest to a query (Table 5), exactly and in little memory.

Split x = first[s] + second[t] into its part p along the unit query and the rest, r. Its cosine reaches τ > 0
only if p > 0 and p²·(1/τ² − 1) − ‖r‖² ≥ 0. Keeping just a few coordinates of r shortens it, so the test
stays necessary, and it is then one short inner product for each pair. With τ the worst cosine among the best
pairs so far, it rules out nearly all pairs at a fraction of their cost.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from addcomp_spark.model.ranking import best

_TILE = 1024
# Fewer let most rows through on real embeddings, and more cost as much as they save.
_SKETCH_DIMENSIONS = 29
_BASIS_SAMPLE = 4096
# Far above the rounding error of float32 inner products.
_SLACK = 1e-4


@dataclass(frozen=True)
class _Tile:
    """Some of the words of one side."""

    ids: np.ndarray
    vectors: np.ndarray
    along: np.ndarray  # p, in descending order
    sketch: np.ndarray  # the kept coordinates of r


def nearest_pairs(
    query: np.ndarray, first: np.ndarray, second: np.ndarray, ids: np.ndarray, top: int, *, ordered: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Rows (s, t) of two different ``ids``, best first, and their cosines. All vectors have length 1.

    If the pairs are not ``ordered``, the two sides are the same and each pair comes once.
    """
    pairs, cosines = np.empty((0, 2), int), np.empty(0, np.float32)
    for left, right in _tile_pairs(query, first, second, ids, ordered):
        threshold = float(cosines[-1]) if len(cosines) == top else -np.inf
        if len(rows := _hopeful_rows(left, right, threshold)):
            found, scores = _best_in_tiles(left, rows, right, top, threshold)
            pairs, cosines = np.vstack([pairs, found]), np.concatenate([cosines, scores])
            kept = best(cosines, top)
            pairs, cosines = pairs[kept], cosines[kept]
    return pairs, cosines


def _tile_pairs(
    query: np.ndarray, first: np.ndarray, second: np.ndarray, ids: np.ndarray, ordered: bool
) -> Iterator[tuple[_Tile, _Tile]]:
    """The most promising first, so that τ is high from the start."""
    sample = np.vstack([side[ids[:: 1 + len(ids) // _BASIS_SAMPLE]] for side in (first, second)])
    rest = sample - np.outer(sample @ query, query)
    basis = np.linalg.eigh(rest.T @ rest)[1][:, -_SKETCH_DIMENSIONS:]
    lefts = _tiles(first, ids, query, basis)
    rights = _tiles(second, ids, query, basis) if ordered else lefts
    indices = [(i, j) for i in range(len(lefts)) for j in range(0 if ordered else i, len(rights))]
    return ((lefts[i], rights[j]) for i, j in sorted(indices, key=sum))


def _tiles(vectors: np.ndarray, ids: np.ndarray, query: np.ndarray, basis: np.ndarray) -> list[_Tile]:
    along = vectors @ query
    sketch = vectors @ basis - np.outer(along, query @ basis)
    ids = ids[np.argsort(-along[ids], kind="stable")]
    parts = (ids[start : start + _TILE] for start in range(0, len(ids), _TILE))
    return [_Tile(part, vectors[part], along[part], sketch[part]) for part in parts]


def _hopeful_rows(left: _Tile, right: _Tile, threshold: float) -> np.ndarray:
    """The rows of ``left`` that may reach a cosine of ``threshold`` with some row of ``right``."""
    if threshold <= 0:
        return np.arange(len(left.ids))
    if left.along[0] + right.along[0] <= 0:
        return np.empty(0, int)
    slope = 1 / threshold**2 - 1
    own_left, own_right = (slope * tile.along**2 - (tile.sketch**2).sum(axis=1) for tile in (left, right))
    x = np.column_stack([-2 * left.sketch, 2 * slope * left.along, np.ones_like(left.along)])
    y = np.column_stack([right.sketch, right.along, own_right])
    return np.flatnonzero((x @ y.T).max(axis=1) + own_left >= -_SLACK * (1 + slope))


def _best_in_tiles(
    left: _Tile, rows: np.ndarray, right: _Tile, top: int, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    squares = np.maximum(2 + 2 * (left.vectors[rows] @ right.vectors.T), _SLACK)
    cosines = (left.along[rows, None] + right.along) / np.sqrt(squares)
    i, j = np.nonzero(cosines > threshold)
    s, t = left.ids[rows[i]], right.ids[j]
    is_pair = rows[i] < j if left is right else s != t
    scores = np.where(is_pair, cosines[i, j], -np.inf)
    kept = best(scores, top)
    return np.column_stack([s[kept], t[kept]]), scores[kept]

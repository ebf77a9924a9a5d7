"""Randomized SVD (Halko, Martinsson and Tropp 2011, algorithms 4.4 and 5.1) of centred sparse rows."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from addcomp_spark import progress
from addcomp_spark.embeddings.tiles import Tiles

# A matrix is widened to double precision in so many parts, to save memory.
_GRAM_PARTS = 16


@dataclass(frozen=True)
class CentredMatrix:
    """The dense matrix with the rows ``parts[i] − offset``, each less its own mean if ``is_centred``."""

    parts: Tiles
    offset: np.ndarray
    is_centred: bool

    def times(self, dense: np.ndarray) -> np.ndarray:
        dense = self._centre(dense)
        product = self.parts.times(dense)
        product -= self.offset @ dense
        return product

    def transposed_times(self, dense: np.ndarray) -> np.ndarray:
        product = self.parts.times(dense, transposed=True)
        product -= np.outer(self.offset, dense.sum(axis=0, dtype=np.float64))
        return self._centre(product)

    def _centre(self, dense: np.ndarray) -> np.ndarray:
        return dense - dense.mean(axis=0, dtype=np.float64).astype(np.float32) if self.is_centred else dense


def randomized_svd(
    matrix: CentredMatrix, dim: int, *, oversample: int, power_iterations: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The ``dim`` largest singular values and V. U·Σ is ``matrix.times(V)``, however few the iterations."""
    height, width = matrix.parts.shape
    sample = np.random.default_rng(seed).standard_normal(
        (height, min(dim + oversample, height, width)), np.float32
    )
    for iteration in range(power_iterations + 1):
        # Without a fresh basis after each product, rounding would leave only the first few directions.
        # Only the last one has to be orthonormal.
        rebase = _orthonormal if iteration == power_iterations else _independent
        basis = rebase(matrix.transposed_times(_independent(sample)))
        sample = matrix.times(basis)
        progress.advance(iteration + 1, power_iterations + 1)
    parts = (rows.astype(np.float64) for rows in np.array_split(sample, _GRAM_PARTS))
    gram = sum(rows.T @ rows for rows in parts)
    _, squares, rotation = linalg.svd(gram)
    return np.sqrt(squares[:dim]), _with_fixed_signs(basis @ rotation[:dim].T.astype(np.float32))


def _independent(columns: np.ndarray) -> np.ndarray:
    """A basis of the same space by LU, at a fraction of the cost of QR."""
    return linalg.lu(columns, permute_l=True, overwrite_a=True, check_finite=False)[0]


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    return linalg.qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def _with_fixed_signs(columns: np.ndarray) -> np.ndarray:
    """Each column's largest entry is made positive, so that seeds differ only by their error."""
    return columns * np.sign(columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])])

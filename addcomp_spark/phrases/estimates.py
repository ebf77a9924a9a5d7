"""What two independent halves of a corpus say about a phrase.

Write n for the natural vector, c for the composed one and d = n − c, in the halves A and B. The sampling
errors of d_A and d_B are independent, so they drop out of d_A · d_B, and they are all that d_A − d_B holds.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

# Coefficients on (n_A, n_B, c_A, c_B).
_N_A, _N_B, _C_A, _C_B = np.eye(4)
_D_A, _D_B = _N_A - _C_A, _N_B - _C_B
# A smaller squared norm is rounding error, since the mean norm is 1.
_MIN_SQUARED_NORM = 1e-9
_A_LESS_B = np.array([_N_A - _N_B, _C_A - _C_B])


@dataclass(frozen=True)
class Products:
    """For each phrase, the 4 × 4 inner products of n_A, n_B, c_A and c_B."""

    whole: np.ndarray
    at_own_words: np.ndarray  # The part of d_A · d_B that comes from the phrase's own words as contexts.
    squared_norm: np.ndarray  # (n_A − b) · (n_B − b), which has no noise in it.
    is_in_both: np.ndarray  # Every estimate is NaN for a phrase that has no contexts in one half.

    def take(self, rows: slice) -> Products:
        return Products(
            self.whole[rows], self.at_own_words[rows], self.squared_norm[rows], self.is_in_both[rows]
        )

    def squared_bias(self) -> np.ndarray:
        """Unbiased for ‖E d‖² at the size of a half, so by chance it can be negative."""
        return self._dot(_D_A, _D_B)

    def squared_bias_at_own_words(self) -> np.ndarray:
        return np.where(self.is_in_both, self.at_own_words, np.nan)

    def corrected_bias(self) -> np.ndarray:
        """The bias as Theorem 1 means it: no noise, no s or t among the contexts, and a norm of 1.

        If noise were taken from the bias and left in the norm, even phrases paired with unrelated words
        would pass the bound.
        """
        norms = np.sqrt(np.where(self.squared_norm > _MIN_SQUARED_NORM, self.squared_norm, np.nan))
        return root(self.squared_bias() - self.squared_bias_at_own_words()) / norms

    def doubled(self, squared_distance: np.ndarray) -> Products:
        """What two samples would give that were each as large as these two together.

        Doubling a sample halves the squared noise if F is linear, but leaves more of it if F is concave and
        the counts are sparse. ``squared_distance``, which is ‖d‖² in the two together, tells how much.
        """
        before, after = self.noise() ** 2, squared_distance - self.squared_bias()
        left = np.clip(np.divide(after, before, out=np.ones(len(before)), where=before > 0), 0.5, 1)
        covariances = _A_LESS_B @ self.whole @ _A_LESS_B.T / 2
        return replace(self, whole=self.whole - (1 - left)[:, None, None] * np.kron(covariances, np.eye(2)))

    def noise(self) -> np.ndarray:
        """The length of the sampling error in d_A or d_B."""
        return root(self._dot(_D_A - _D_B, _D_A - _D_B) / 2)

    def natural_error(self) -> np.ndarray:
        """The distance between the natural vectors of the two samples."""
        return root(self._dot(_N_A - _N_B, _N_A - _N_B))

    def composed_error(self) -> np.ndarray:
        """The root mean square distance from each sample's composed vector to the other's natural one."""
        return root((self._dot(_N_B - _C_A, _N_B - _C_A) + self._dot(_N_A - _C_B, _N_A - _C_B)) / 2)

    def _dot(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.where(self.is_in_both, self.whole @ y @ x, np.nan)


def root(squares: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(squares, 0))

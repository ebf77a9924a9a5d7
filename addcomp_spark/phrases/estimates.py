"""What two independent halves of a corpus say about a phrase.

Write n for the natural vector, c for the composed one and d = n − c, in the halves A and B. The sampling
errors of d_A and d_B are independent, so they drop out of d_A · d_B, and they are all that d_A − d_B holds.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

# Below this count, a phrase's compositionality is mostly noise.
RELIABLE_COUNT = 10
# Coefficients on (n_A, n_B, c_A, c_B).
_N_A, _N_B, _C_A, _C_B = np.eye(4)
_D_A, _D_B = _N_A - _C_A, _N_B - _C_B
_A_LESS_B = np.array([_N_A - _N_B, _C_A - _C_B])


@dataclass(frozen=True)
class Products:
    """For each phrase, the 4 × 4 inner products of n_A, n_B, c_A and c_B."""

    whole: np.ndarray
    at_own_words: np.ndarray  # The part of d_A · d_B that comes from the phrase's own words as contexts.
    is_in_both: np.ndarray  # Every estimate is NaN for a phrase that has no contexts in one half.

    def take(self, rows: slice) -> Products:
        return Products(self.whole[rows], self.at_own_words[rows], self.is_in_both[rows])

    def squared_bias(self) -> np.ndarray:
        """Unbiased for ‖E d‖² at the size of a half, so by chance it can be negative."""
        return self._dot(_D_A, _D_B)

    def squared_bias_at_own_words(self) -> np.ndarray:
        return np.where(self.is_in_both, self.at_own_words, np.nan)

    def corrected_bias(self, norms: np.ndarray) -> np.ndarray:
        """The bias as Theorem 1 means it: no noise, no s or t among the contexts, and a norm of 1.

        ``norms`` are the phrases' own, without noise. If noise were taken from the bias and left in the
        norm, even phrases paired with unrelated words would pass the bound.
        """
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

    def squared_distance_in_first(self) -> np.ndarray:
        return self._dot(_D_A, _D_A)

    def noise(self) -> np.ndarray:
        """The length of the sampling error in d_A or d_B."""
        return root(self._dot(_D_A - _D_B, _D_A - _D_B) / 2)

    def weight(self) -> np.ndarray:
        """The w in [0, 1] for which w·n + (1 − w)·c from each half lies closest to the other half's n."""
        gain = self._dot(_D_A, _N_B - _C_A) + self._dot(_D_B, _N_A - _C_B)
        spread = self._dot(_D_A, _D_A) + self._dot(_D_B, _D_B)
        return np.clip(np.divide(gain, spread, out=np.zeros(len(gain)), where=spread > 0), 0, 1)

    def error(self, weight: float | np.ndarray) -> np.ndarray:
        """The root mean square distance from each half's blend to the other half's natural vector."""
        both = self._squared_error(weight, _D_A, _N_B - _C_A) + self._squared_error(weight, _D_B, _N_A - _C_B)
        return root(both / 2)

    def error_on_second(self, weight: float | np.ndarray) -> np.ndarray:
        """The distance from the first half's blend to the second half's natural vector."""
        return root(self._squared_error(weight, _D_A, _N_B - _C_A))

    def _squared_error(self, weight: float | np.ndarray, step: np.ndarray, goal: np.ndarray) -> np.ndarray:
        return weight**2 * self._dot(step, step) - 2 * weight * self._dot(step, goal) + self._dot(goal, goal)

    def _dot(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.where(self.is_in_both, self.whole @ y @ x, np.nan)


def is_stored(weight: np.ndarray) -> np.ndarray:
    """The error is a parabola in the weight, so the natural vector does better just when that passes ½."""
    return weight > 0.5


def root(squares: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(squares, 0))

"""The ways to make a phrase's vector from those of its two parts (sections 2 and 4).

Each takes a row for each phrase in ``first`` and ``second``. To add one, add an entry to ``COMPOSITIONS``.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Coefficients = tuple[np.ndarray, ...]
Compose = Callable[[np.ndarray, np.ndarray], np.ndarray]

_RIDGE = 1.0
_HIDDEN_UNITS, _EPOCHS, _BATCH, _RATE = 256, 6, 128, 0.002


@dataclass(frozen=True)
class Composition:
    name: str
    # Takes first, second, and whatever ``fit`` returns.
    compose: Callable[..., np.ndarray]
    # Takes first, second, and the phrases' own vectors. None if there is nothing to learn.
    fit: Callable[[np.ndarray, np.ndarray, np.ndarray], Coefficients] | None = None

    def fitted(self, first: np.ndarray, second: np.ndarray, natural: np.ndarray) -> Compose:
        parameters = self.fit(first, second, natural) if self.fit else ()
        return lambda s, t: self.compose(s, t, *parameters)


def _average(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first + second) / 2


def _weighted(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights[0] * first + weights[1] * second


def _fit_weighted(first: np.ndarray, second: np.ndarray, natural: np.ndarray) -> Coefficients:
    return (np.linalg.lstsq(np.column_stack([first.ravel(), second.ravel()]), natural.ravel())[0],)


def _along(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sum(first * second, axis=1, keepdims=True) * first


def _dilated(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The second part, stretched along the first (Mitchell and Lapata 2010)."""
    return _weighted(_along(first, second), second, weights)


def _fit_dilated(first: np.ndarray, second: np.ndarray, natural: np.ndarray) -> Coefficients:
    return _fit_weighted(_along(first, second), second, natural)


def _mapped(first: np.ndarray, second: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """A·s + B·t. The two matrices are stacked, and say how far each departs from averaging."""
    return _average(first, second) + np.hstack([first, second]) @ matrices


def _fit_mapped(first: np.ndarray, second: np.ndarray, natural: np.ndarray) -> Coefficients:
    parts, missed = np.hstack([first, second]), natural - _average(first, second)
    ridge = _RIDGE * np.eye(parts.shape[1], dtype=np.float32)
    return (np.linalg.solve(parts.T @ parts + ridge, parts.T @ missed),)


def _network(
    first: np.ndarray, second: np.ndarray, matrices: np.ndarray, inner: np.ndarray, outer: np.ndarray
) -> np.ndarray:
    """The two matrices, and a hidden layer of rectified units for what they miss."""
    return _mapped(first, second, matrices) + np.maximum(np.hstack([first, second]) @ inner, 0) @ outer


def _fit_network(first: np.ndarray, second: np.ndarray, natural: np.ndarray) -> Coefficients:
    """Least squares by RMSProp, from the best two matrices and with a step that falls to 0."""
    rng, parts = np.random.default_rng(0), np.hstack([first, second])
    (matrices,) = _fit_mapped(first, second, natural)
    inner = rng.standard_normal((parts.shape[1], _HIDDEN_UNITS), np.float32) / _HIDDEN_UNITS**0.5
    outer = np.zeros((_HIDDEN_UNITS, natural.shape[1]), np.float32)
    parameters = matrices, inner, outer
    squares = [np.zeros_like(array) for array in parameters]
    steps = _EPOCHS * -(-len(parts) // _BATCH)
    for step in range(steps):
        rows = rng.integers(len(parts), size=_BATCH)
        error = _network(first[rows], second[rows], *parameters) - natural[rows]
        hidden = np.maximum(parts[rows] @ inner, 0)
        gradients = parts[rows].T @ error, parts[rows].T @ (error @ outer.T * (hidden > 0)), hidden.T @ error
        for array, gradient, square in zip(parameters, gradients, squares, strict=True):
            square += (gradient**2 - square) / min(step + 1, 100)
            array -= _RATE * (1 - step / steps) * gradient / (np.sqrt(square) + 1e-8)
    return parameters


# The composition that the bound is about (Definition 5).
ADDITIVE = Composition("additive", _average)
COMPOSITIONS = {
    composition.name: composition
    for composition in (
        ADDITIVE,
        Composition("weighted", _weighted, _fit_weighted),
        Composition("dilation", _dilated, _fit_dilated),
        Composition("matrices", _mapped, _fit_mapped),
        Composition("network", _network, _fit_network),
    )
}

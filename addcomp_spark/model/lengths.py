"""Scaling dense vectors to length 1."""

import numpy as np


def to_unit(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows scaled to length 1, and their lengths before. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    units = np.empty(vectors.shape, np.float32)  # With no copy in double precision on the way.
    return np.divide(vectors, np.where(lengths > 0, lengths, 1)[:, None], out=units), lengths


def unit(vectors: np.ndarray) -> np.ndarray:
    """The same for one vector or for rows, in single precision throughout and without the lengths."""
    vectors = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)

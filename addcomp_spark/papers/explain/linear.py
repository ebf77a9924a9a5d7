"""The embedding that Corollary 2.1 speaks of: PMI ≈ W·Cᵀ, by an SVD that neither centres nor scales."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.embeddings.randomized import CentredMatrix, randomized_svd
from addcomp_spark.embeddings.tiles import Tiles, banded_axes
from addcomp_spark.papers.explain.set_counts import SetCounts
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.files import read_arrays, write_arrays
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats

# The corollary is exact for any C, so a rough SVD does no harm.
_SVD_OPTIONS = {"oversample": 56, "power_iterations": 3, "seed": 0}
# Singular values below this share of the largest are float32's rounding error.
_MIN_VALUE = 1e-5
_QUESTIONS_PER_BATCH = 256


@dataclass(frozen=True)
class LinearEmbedding:
    words: np.ndarray  # W = U·√Σ
    contexts: np.ndarray  # C = V·√Σ

    @staticmethod
    def read(folder: RunPath) -> LinearEmbedding:
        arrays = read_arrays(folder / layout.SPACE_FILE)
        return LinearEmbedding(arrays["words"].astype(np.float64), arrays["contexts"].astype(np.float64))

    @cached_property
    def inverse(self) -> np.ndarray:
        """C†, to multiply rows by."""
        return np.linalg.pinv(self.contexts).T

    def errors(self, analogies: np.ndarray) -> np.ndarray:
        """w_b* − (w_a* − w_a + w_b), for rows of the ids of a, a*, b and b*."""
        a, a_star, b, b_star = self.words[analogies.T]
        return b_star - (a_star - a + b)

    def answer(self, analogies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The word nearest by cosine to w_a* − w_a + w_b, and the rank of b*, leaving those three out."""
        units = self.words / np.maximum(np.linalg.norm(self.words, axis=1, keepdims=True), 1e-300)
        answers, ranks = np.empty((2, len(analogies)), np.int64)
        for start in range(0, len(analogies), _QUESTIONS_PER_BATCH):
            asked = analogies[batch := slice(start, start + _QUESTIONS_PER_BATCH)]
            scores = (self.words[asked[:, 3]] - self.errors(asked)) @ units.T
            np.put_along_axis(scores, asked[:, :3], -np.inf, axis=1)
            answers[batch] = scores.argmax(axis=1)
            ranks[batch] = np.sum(scores >= np.take_along_axis(scores, asked[:, 3:], axis=1), axis=1)
        return answers, ranks


def store_linear_embedding(sets: SetCounts) -> str:
    """The name of its stage."""
    counts, smoothing, dim = sets.counts, float(sets.options.smoothing), int(sets.options.dim)

    def build(folder: Location) -> Stats:
        rows, model = counts.matrix("word"), sets.model
        axes = banded_axes(counts.lexicon.counts, counts.lexicon.counts)
        parts = Tiles.cut(lambda: (model.sparse_parts(some)[1] for _, some in rows.partitions()), *axes)
        pmi = CentredMatrix(parts, np.full(rows.shape[1], -np.log(smoothing)), is_centred=False)
        values, basis = randomized_svd(pmi, dim, **_SVD_OPTIONS)
        is_real = values > _MIN_VALUE * values[0]
        roots, basis = np.sqrt(values[is_real]).astype(np.float32), basis[:, is_real]
        write_arrays(
            folder / layout.SPACE_FILE, {"words": pmi.times(basis / roots), "contexts": basis * roots}
        )
        return {"dim": len(roots)}

    name = f"{layout.EXPLANATIONS}/embeddings/smoothing={smoothing}/dim={dim}"
    counts.store.ensure(Stage(name, "Factorising the PMI matrix", needs=counts.stages("word")), build)
    return name

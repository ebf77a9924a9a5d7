"""The SVD of the words' natural vectors (section 3.3), and the projection of other targets beside them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.randomized import CentredMatrix, randomized_svd
from addcomp_spark.embeddings.recipes import PPMI, Settings
from addcomp_spark.embeddings.stored import CONTEXTS, SINGULAR_VALUES, Embedding
from addcomp_spark.embeddings.tiles import Tiles, banded_axes
from addcomp_spark.vectors.natural import pmi_offset, sparse_part
from addcomp_spark.vectors.products import row_sums
from addcomp_spark.vectors.transforms import parse_transform

# PPMI raises the contexts' counts to this power, as Levy, Goldberg and Dagan (2015) advise.
_CONTEXT_SMOOTHING = 0.75
# Singular values below this share of the largest are float32's rounding error.
_MIN_VALUE = 1e-6


@dataclass(frozen=True)
class RowTransform:
    """From counts to the rows that are factorised: natural vectors with c = 1, or PPMI."""

    transform: str
    # For each context: b less F(1/n), or for PPMI the logarithm of its smoothed probability.
    offset: np.ndarray

    def parts(self, counts: csr_array) -> csr_array:
        if self.transform != PPMI:
            return sparse_part(counts, parse_transform(self.transform))
        shares = counts.data / np.repeat(row_sums(counts), np.diff(counts.indptr))
        values = np.maximum(np.log(shares) - self.offset[counts.indices], 0)
        parts = csr_array((values, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
        parts.eliminate_zeros()
        return parts

    def matrix(self, parts: Tiles) -> CentredMatrix:
        if self.transform == PPMI:
            return CentredMatrix(parts, np.zeros_like(self.offset), is_centred=False)
        return CentredMatrix(parts, self.offset, is_centred=self.transform != "pmi")

    def times(self, counts: csr_array, dense: np.ndarray) -> np.ndarray:
        return self.matrix(Tiles.of(self.parts(counts))).times(dense)


def train_svd(task: Task) -> Factors:
    settings = task.settings
    transformed, matrix = _word_matrix(task)
    values, contexts = _factorise(matrix, settings)
    projection = _projection(contexts, values, settings["exponent"])
    targets = task.split(matrix.times(projection), task.word_kinds)
    return Factors(
        targets,
        contexts,
        {"offset": transformed.offset},
        {SINGULAR_VALUES: _spectrum(values)},
        project=partial(transformed.times, dense=projection),
    )


def singular_values(task: Task) -> pa.Table:
    return _spectrum(_factorise(_word_matrix(task)[1], task.settings)[0])


def project_offset(embedding: Embedding, counts: csr_array) -> np.ndarray:
    """For a stored embedding of ``weighted-sgns``, whose table of contexts is the projection itself."""
    transformed = RowTransform("ln", embedding.table(CONTEXTS)["offset"].to_numpy())
    return transformed.times(counts, embedding.contexts())


def project_svd(embedding: Embedding, counts: csr_array) -> np.ndarray:
    """w·V·Σ^(e−1) for each row of counts, before scaling."""
    settings = embedding.settings
    transformed = RowTransform(settings["transform"], embedding.table(CONTEXTS)["offset"].to_numpy())
    return transformed.times(
        counts, _projection(embedding.contexts(), embedding.singular_values(), settings["exponent"])
    )


def _word_matrix(task: Task) -> tuple[RowTransform, CentredMatrix]:
    kinds, transform = task.word_kinds, task.settings["transform"]
    axes = banded_axes(*task.frequencies(kinds))
    offset = pmi_offset(task.counts.lexicon.counts, len(axes[1]))
    if transform == PPMI:
        smoothed = np.maximum(sum(rows.sum(axis=0) for rows in task.rows(kinds)), 1) ** _CONTEXT_SMOOTHING
        offset = np.log(smoothed / smoothed.sum())
    transformed = RowTransform(transform, offset)
    parts = Tiles.cut(lambda: map(transformed.parts, task.rows(kinds)), *axes)
    if transform not in ("pmi", PPMI):
        transformed = RowTransform(transform, parts.sums()[1] / len(parts.rows))
    return transformed, transformed.matrix(parts)


def _factorise(matrix: CentredMatrix, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    options = {name: settings[name] for name in ("oversample", "power_iterations", "seed")}
    return randomized_svd(matrix, settings["dim"], **options)


def _spectrum(values: np.ndarray) -> pa.Table:
    return pa.table({"rank": np.arange(1, len(values) + 1, dtype=np.int32), "value": values})


def _projection(contexts: np.ndarray, values: np.ndarray, exponent: float) -> np.ndarray:
    is_real = values > _MIN_VALUE * values[0]
    return (contexts * np.where(is_real, values, 1) ** (exponent - 1) * is_real).astype(np.float32)

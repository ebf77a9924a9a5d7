"""The Gram matrix of a phrase's vector and its parts': all their inner products with each other.

b cancels in every difference of averages of these vectors, so each such distance follows from the inner
products of their sparse parts, and from the sums of their entries.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.join import Sums, Triples
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.products import dots_within, row_dots, row_squares, row_sums

_PHRASE, _S, _T = np.eye(3)
# The natural vector and the composed one, as coefficients on the phrase, s and t.
NATURAL, COMPOSED = _PHRASE, ADDITIVE.compose(_S, _T)


@dataclass(frozen=True)
class GramMeasure:
    """A target has one row for each of ``samples``, such as the two halves of the corpus."""

    samples: int = 1

    def rows_of(self, *indices: np.ndarray) -> np.ndarray:
        """For each triple, the rows of these targets side by side."""
        return np.hstack([self.samples * own[:, None] + np.arange(self.samples) for own in indices])

    def of_parts(self, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        rows = self.rows_of(indices.s, indices.t)
        return {
            "part_dots": dots_within(parts, rows[:, :, None], rows[:, None, :]),
            "part_sums": row_sums(parts)[rows],
        }

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        rows, part_rows = self.rows_of(indices.phrase), self.rows_of(indices.s, indices.t)
        i, j = np.triu_indices(self.samples, 1)
        dots = row_squares(phrases)[rows][:, :, None] * np.eye(self.samples)
        dots[:, i, j] = dots[:, j, i] = dots_within(phrases, rows[:, i], rows[:, j])
        return {
            "phrase_dots": dots,
            "cross_dots": row_dots(phrases, rows[:, :, None], parts, part_rows[:, None, :]),
            "phrase_sums": row_sums(phrases)[rows],
        }


def products_of(coefficients: np.ndarray, sums: Sums, space: Space) -> np.ndarray:
    """For each triple, the inner products of the vectors that the rows of ``coefficients`` make."""
    cross = sums["cross_dots"]
    gram = np.block([[sums["phrase_dots"], cross], [cross.swapaxes(1, 2), sums["part_dots"]]])
    products = coefficients @ gram @ coefficients.T
    if space.is_centred:
        totals = np.hstack([sums["phrase_sums"], sums["part_sums"]]) @ coefficients.T
        products -= totals[:, :, None] * totals[:, None, :] / len(space.offset)
    return space.scale**2 * products

"""Training vectors so that the sum of a span of words is near to the sum of the passage that it is from.

This is the inverse cloze task of Lee, Chang and Toutanova (2019), with addition as the only encoder. The
constants were tuned on the five collections of docs/search.md.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from addcomp_spark import progress
from addcomp_spark.counting.stemmed import bags, damped, ranges
from addcomp_spark.jit import fast_kernel
from addcomp_spark.model.lengths import to_unit

RATE = 0.025
_BATCH = 512
_TEMPERATURE = 0.1
_SPAN_TOKENS = 5, 45
# A passage loses this share of the span's stems, so that related words must make the match.
_HIDDEN_SHARE = 0.5
# And this share of all its stems, so that it is not learnt by heart.
_DROPOUT = 0.4
# More steps than this overfit a small corpus. The maximum bounds the cost of a large one.
_TOKENS_PER_STEP, _MAX_STEPS = 6500, 200


@dataclass(frozen=True)
class Examples:
    tokens: np.ndarray  # the words of all passages, as rows of ``word_stems``
    lengths: np.ndarray  # for each passage
    word_stems: csr_array
    passages: csr_array  # the damped counts of their stems
    weights: np.ndarray  # for each stem

    def batch(self, rng: np.random.Generator) -> csr_array:
        """Weighted counts of stems: a row for each span, and then one for each span's passage."""
        chosen = rng.choice(len(self.lengths), min(_BATCH, len(self.lengths)), replace=False)
        lengths = self.lengths[chosen]
        sizes = np.minimum(rng.integers(*_SPAN_TOKENS, len(chosen)), lengths // 2)
        starts = np.cumsum(self.lengths)[chosen] - lengths + rng.integers(lengths - sizes + 1)
        words = bags(self.tokens[ranges(starts, sizes)], sizes, self.word_stems.shape[0])
        spans = damped(words @ self.word_stems)
        passages = _thinned(self.passages[chosen], 1 - _DROPOUT, rng)
        passages -= passages * _thinned(spans, _HIDDEN_SHARE, rng).astype(bool)
        batch = vstack([spans, passages], "csr")
        batch.data *= self.weights[batch.indices]
        return batch


def train_sums(vectors: np.ndarray, examples: Examples, rates: np.ndarray, rng: np.random.Generator) -> None:
    """In place, by AdaGrad with one sum of squares and one rate for each row. The rates fall to zero."""
    steps = min(len(examples.tokens) // _TOKENS_PER_STEP, _MAX_STEPS)
    squares = np.full(len(vectors), 1e-12, np.float32)
    for step in range(steps):
        batch = examples.batch(rng)
        gradients, by_stem = loss_gradient(batch @ vectors), batch.tocsc()
        cells = by_stem.indptr, by_stem.indices, by_stem.data
        _descend(vectors, squares, *cells, gradients, rates * (1 - step / steps))
        progress.advance(step + 1, steps)


@fast_kernel
def _descend(
    vectors: np.ndarray,
    squares: np.ndarray,
    starts: np.ndarray,
    texts: np.ndarray,
    counts: np.ndarray,
    of_texts: np.ndarray,
    rates: np.ndarray,
) -> None:
    """A stem's gradient is the sum of those of the texts that hold it, each times its count there."""
    gradient = np.empty(vectors.shape[1], np.float32)
    for stem in np.flatnonzero(np.diff(starts)):
        gradient[:] = 0
        for cell in range(starts[stem], starts[stem + 1]):
            count, of_text = counts[cell], of_texts[texts[cell]]
            for axis in range(len(gradient)):
                gradient[axis] += count * of_text[axis]
        total = np.float32(0)
        for axis in range(len(gradient)):
            total += gradient[axis] * gradient[axis]
        squares[stem] += total / len(gradient)
        vector, step = vectors[stem], np.float32(rates[stem] / np.sqrt(squares[stem]))
        for axis in range(len(gradient)):
            vector[axis] -= step * gradient[axis]


def loss_gradient(sums: np.ndarray) -> np.ndarray:
    """Of the cross-entropy with which each span picks its passage by cosine, times the temperature."""
    units, lengths = to_unit(sums)
    spans, passages = np.split(units, 2)
    errors = np.exp(spans @ passages.T / _TEMPERATURE)
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.diag_indices_from(errors)] -= 1
    gradient = np.vstack([errors @ passages, errors.T @ spans])
    gradient -= units * np.einsum("ij,ij->i", gradient, units)[:, None]
    return gradient / np.where(lengths > 0, lengths, np.inf).astype(np.float32)[:, None]


def _thinned(matrix: csr_array, share: float, rng: np.random.Generator) -> csr_array:
    """With only this share of its cells."""
    matrix = matrix.copy()
    matrix.data *= rng.random(matrix.nnz, np.float32) < share
    matrix.eliminate_zeros()
    return matrix

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark.papers.diagnostics.study import probability_ratios
from addcomp_spark.papers.diagnostics.tail_index import MIN_EXPECTED, pooled_index

LEXICON = 10_000_000 // np.arange(10, 20_010)


def sampled_contexts(alpha, targets):
    """The true ratios have a tail of this index. With an infinite one they are all 1, as in shuffled text."""
    rng = np.random.default_rng(0)
    weights = LEXICON * rng.random((targets, len(LEXICON))) ** (-1 / alpha)
    return csr_array(rng.multinomial(10_000, weights / weights.sum(axis=1, keepdims=True)))


@pytest.mark.parametrize("alpha", [1, 1.5, 2])
def test_the_pooled_index_is_the_true_one(alpha):
    ratios = probability_ratios(sampled_contexts(alpha, 200), LEXICON, MIN_EXPECTED)
    assert pooled_index(np.array_split(ratios.data, 3)) == pytest.approx(alpha, rel=0.1)


def test_shuffled_text_has_no_tail():
    rows = sampled_contexts(np.inf, 20)
    assert pooled_index([probability_ratios(rows, LEXICON, MIN_EXPECTED).data]) is None

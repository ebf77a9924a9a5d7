import numpy as np
import pytest

from addcomp_spark.phrases.compositionality import Compositionality
from addcomp_spark.phrases.verdict import verdicts


@pytest.mark.parametrize(
    ("reliability", "expected"),
    [
        (0.8, ["idiomatic", "idiomatic", "idiomatic", "partly", "literal"]),
        (0.45, ["idiomatic", "idiomatic", "unknown", "partly", "literal"]),
        (0.1, ["idiomatic", "unknown", "unknown", "partly", "literal"]),
    ],
)
def test_an_idiom_needs_more_evidence_in_a_small_corpus(reliability, expected):
    figures, halves = np.array([0.0, 0.15, 0.35, 0.45, 0.7]), np.full((2, 5), 0.5)
    measured = Compositionality(np.stack([figures, figures]), halves, figures, np.full(5, 0.02), reliability)
    assert verdicts(np.full(5, 100), measured, halves).tolist() == expected

from dataclasses import replace

import numpy as np

from addcomp_spark.model.model import Model
from addcomp_spark.model.whole_terms import whole_terms
from tests.model.made import TERMS, made_contents

GAINS_AND_COUNTS = {
    "new york": (6, 3000),
    "new york city": (11, 700),
    "york city": (6, 705),
    "in new york": (6.5, 900),
    "the king": (0.01, 1500),
    "rolling stones": (9, 500),
    "the rolling stones": (10, 450),
}


def test_fragments_and_terms_with_a_loose_end_are_not_whole():
    gains, counts = ({term: pair[place] for term, pair in GAINS_AND_COUNTS.items()} for place in (0, 1))
    assert whole_terms(gains, counts) == {"new york", "new york city", "rolling stones"}


def test_a_loose_term_is_merged_but_is_no_neighbour():
    model = Model(replace(made_contents(), gains=np.array([0.5, 5, 10], np.float32)))
    assert {row["text"] for row in model.similar("policy", top=100)} & set(TERMS) == {"new york"}
    assert model.segment("think tank") == ["think tank"]

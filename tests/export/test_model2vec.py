from dataclasses import replace

import numpy as np
import pytest
from model2vec import StaticModel

from addcomp_spark.export.model2vec import with_best_terms, write_folder
from addcomp_spark.model.model import Model
from addcomp_spark.storage.locate import locate
from addcomp_spark.text.rules import Rules, Tokenization
from tests.model.made import made_contents

RAW = ["The New York Times", "a Think\n tank.", "think, tank", "The U.S. policy (café)", "a_b nan"]


@pytest.mark.parametrize(
    "tokenization, texts", [(Tokenization.RAW, RAW), (Tokenization.VERBATIM, ["the think  tank", "a_b u.s."])]
)
def test_model2vec_gives_known_words_and_terms_our_vectors(tmp_path, tokenization, texts):
    contents = replace(made_contents(), rules=Rules(tokenization))
    write_folder(locate(tmp_path / "m.model2vec"), contents)
    theirs, ours = StaticModel.from_pretrained(tmp_path / "m.model2vec"), Model(contents)
    np.testing.assert_allclose(theirs.encode(texts), ours.encode(texts), atol=1e-5)
    # It finds no term inside a longer word, and passes over words that it does not know.
    np.testing.assert_allclose(theirs.encode(["new yorkers"]), ours.encode(["new"]), atol=1e-5)


def test_a_long_list_keeps_the_terms_that_gain_most():
    contents = made_contents()
    kept = with_best_terms(contents, most=2)
    assert (kept.words, kept.terms) == (contents.words, ["think tank", "new york"])

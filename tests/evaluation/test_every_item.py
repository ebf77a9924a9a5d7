from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr

from addcomp_spark.evaluation.comparison import score
from addcomp_spark.evaluation.datasets import parse_dataset
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.vocabulary import Vocabulary

# A word such as "d30" points in the direction of 30 degrees. Only every tenth is known.
WORDS = [f"d{degrees}" for degrees in range(0, 180, 10)]


def encode(texts):
    angles = [
        np.mean([float(word[1:]) for word in text.replace("_", " ").split()]) if text != "x" else np.nan
        for text in texts
    ]
    return np.nan_to_num([np.cos(np.radians(angles)), np.sin(np.radians(angles))]).T.astype(np.float32)


def system(kind):
    vocabulary = Vocabulary.of(WORDS, str.split)

    def known_ids(text):
        return tuple(vocabulary.ids[word] for word in text.split() if word in vocabulary.ids)

    word_ids = known_ids if kind == "known words" else vocabulary.find
    averaging = System.averaging("s", vocabulary, WordVectors(*[encode(WORDS)] * 3), word_ids)
    return replace(averaging, can_encode="x".__ne__, encode=encode) if kind == "any text" else averaging


def scored(text, kind):
    return {result.measure: result for result in score(parse_dataset(text, "set", "set"), system(kind))}


@pytest.mark.parametrize(
    ("kind", "degrees"),
    [
        ("all words", [10, 20, 60, 80, 90, 60, 60, 60]),
        ("known words", [10, 20, 60, 80, 90, 70, 100, 70]),
        ("any text", [10, 20, 60, 80, 90, 15, 53, 53]),
    ],
)
def test_what_cannot_be_encoded_gets_the_median_cosine(kind, degrees):
    others, labels = ["d10", "d20", "d60", "d80", "d90", "d15", "d100 d6", "x"], [1, 1, 0, 1, 0, 1, 0, 0]
    rows = [f"d0\t{other}\t{label}\n" for other, label in zip(others, labels, strict=True)]
    found, nearness, is_yes = scored("".join(rows), kind), -np.array(degrees), np.array(labels) == 1
    assert (found["auc"].covered, found["auc"].total, found["auc"].score) == (5, 8, pytest.approx(5 / 6))
    assert found["auc"].score_all == pytest.approx(mannwhitneyu(nearness[is_yes], nearness[~is_yes])[0] / 16)
    assert found["spearman"].score_all == pytest.approx(spearmanr(nearness, labels)[0])


def test_choices_that_tie_share_the_point():
    rows = [
        "d0 d20|d30|d0|d20|d50|d60|d70|d80",
        "d0 d20|d90|d0|d20|d50|d60|d70|d80",
        "d1 d21|d30|d1|d21|d50|d60|d70|d80",
    ]
    strict, any_text = (scored("\n".join(rows), kind)["accuracy"] for kind in ("all words", "any text"))
    assert (strict.score, strict.covered) == (any_text.score, any_text.covered) == (1 / 2, 2)
    assert (strict.score_all, any_text.score_all) == pytest.approx((1.2 / 3, 2 / 3))


def test_an_analogy_that_cannot_be_encoded_is_wrong():
    text = "d0 d10 d20 d30\nd100 d111 d122 d132_d133\n"
    strict, any_text = (scored(text, kind)["3cosadd"] for kind in ("all words", "any text"))
    assert (strict.score, strict.score_all) == (1, 0.5)
    assert (any_text.score, any_text.covered, any_text.score_all) == (1, 1, 1)

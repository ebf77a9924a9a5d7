import numpy as np
import pytest

from addcomp_spark.errors import InputError
from addcomp_spark.model.composing import WordVectors, compose, cosines, tensor_cosines
from addcomp_spark.model.vocabulary import Vocabulary


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


ALONE, LEFT, RIGHT = unit(np.random.default_rng(0).normal(size=(3, 6, 5)).astype(np.float32))
ORDINARY, NEARFAR = WordVectors(ALONE, ALONE, ALONE), WordVectors(ALONE, LEFT, RIGHT)


def additive_cosines(vectors, a, b):
    return cosines(compose(vectors, a), compose(vectors, b))


def test_phrases_of_any_length_average_their_words_and_keep_their_places():
    terms = [(0, 1, 2), (3,), (4, 5), (1, 1), (2,), (5, 4, 3, 2)]
    expected = [unit(ALONE[list(term)].mean(axis=0)) for term in terms]
    np.testing.assert_allclose(compose(ORDINARY, terms), expected, atol=1e-6)


def test_nearfar_takes_the_left_vector_of_the_first_word_and_the_right_of_the_last():
    expected = [ALONE[0], LEFT[0] + RIGHT[1], LEFT[0] + (LEFT[1] + RIGHT[1]) / 2 + RIGHT[2]]
    np.testing.assert_allclose(
        compose(NEARFAR, [(0,), (0, 1), (0, 1, 2)]), unit(np.array(expected)), atol=1e-6
    )


def test_only_nearfar_tells_a_phrase_from_its_reverse():
    assert additive_cosines(ORDINARY, [(0, 1), (2, 5)], [(1, 0), (5, 2)]).tolist() == [1, 1]
    assert additive_cosines(NEARFAR, [(0, 1)], [(1, 0)])[0] < 0.99


@pytest.mark.parametrize("vectors", [ORDINARY, NEARFAR])
def test_tensor_cosine_is_that_of_the_outer_products(vectors):
    x, y = (np.outer(vectors.first[s], vectors.second[t]).ravel() for s, t in ((0, 1), (2, 3)))
    assert tensor_cosines(vectors, [(0, 1)], [(2, 3)])[0] == pytest.approx(unit(x) @ unit(y), abs=1e-6)


def test_a_word_without_contexts_has_cosine_zero():
    rows = np.vstack([ALONE[:1], np.zeros((1, 5), np.float32)])
    assert additive_cosines(WordVectors(rows, rows, rows), [(0,)], [(1,)]).tolist() == [0]


def test_an_underscore_joins_a_phrase_unless_the_lexicon_has_that_word():
    vocabulary = Vocabulary.of(["a", "b", "a_b", "nan"], str.split)
    texts = ["a_b", "a b", "b_a", "nan", "a c", "a_", "_", ""]
    assert list(map(vocabulary.find, texts)) == [(2,), (0, 1), (1, 0), (3,), None, None, None, None]
    with pytest.raises(InputError, match="holds no word"):
        vocabulary.require(" ")

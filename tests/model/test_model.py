import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from addcomp_spark.errors import InputError
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.model import Model
from addcomp_spark.model.spelling import character_grams
from tests.model.made import made_contents

CONTENTS = made_contents()
MODEL, VECTORS = Model(CONTENTS), CONTENTS.vectors[:]


def weighted(*entries):
    rows = [CONTENTS.rows[entry] for entry in entries]
    return CONTENTS.weights[rows] @ VECTORS[rows]


def spelt(word):
    grams, vectors = CONTENTS.spelling.grams, CONTENTS.spelling.vectors[:]
    return unit(sum(vectors[grams.index(gram)] for gram in character_grams(word) if gram in grams))


class Frame:
    """As a DataFrame of pandas does, it iterates over the names of its columns."""

    columns = ("text",)

    def __iter__(self):
        return iter(self.columns)


def texts(rows):
    return [row["text"] for row in rows]


def test_a_text_is_the_weighted_sum_of_its_terms_words_and_guesses():
    text = "The New York Times: a think tank, a think, tank thinkers"
    assert MODEL.tokenize(text)[:4] == ["the", "new", "york", "times"]
    assert MODEL.segment(text)[:4] == ["the", "new york times", "a", "think tank"]
    guess = unit(spelt("thinkers") + 1.2 * (5 / 8) ** 2 * VECTORS[CONTENTS.rows["think"]])
    expected = weighted("the", "new york times", "a", "think tank", "a", "think", "tank") + guess
    np.testing.assert_allclose(MODEL.encode([text])[0], unit(expected), atol=1e-6)
    assert MODEL.guessed(text) == ["thinkers"]


def test_composed_passes_over_the_terms():
    np.testing.assert_allclose(
        MODEL.encode("think tank", composed=True), unit(weighted("think", "tank")), atol=1e-6
    )


def test_every_text_with_a_word_gets_a_unit_row_and_any_other_zeros():
    found = MODEL.encode(
        iter(["", " ?! ", "日本語", "qq", "x" * 100_000, "tank \ud800", "nan", "new " * 3000])
    )
    assert found.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), [0, 0, 1, 1, 1, 1, 1, 1], atol=1e-5)
    np.testing.assert_allclose(found[-1], VECTORS[CONTENTS.rows["new"]], atol=1e-4)
    assert abs(found[2] @ found[3]) < 0.6
    assert MODEL.encode([]).shape == (0, MODEL.dim)


def test_an_underscore_joins_a_phrase_unless_the_model_has_that_word():
    np.testing.assert_array_equal(MODEL.encode("Think_Tank"), MODEL.encode("think tank"))
    np.testing.assert_allclose(MODEL.encode("a_b"), VECTORS[CONTENTS.rows["a_b"]], atol=1e-6)


@pytest.mark.parametrize("typed", ["goverment", "governmnet", "governmment", "gouernment"])
def test_a_misspelt_word_is_nearest_to_the_one_that_was_meant(typed):
    assert texts(MODEL.similar(typed, top=1)) == ["government"]


def test_neighbours_are_the_common_entries_that_do_not_echo_the_query():
    found = MODEL.similar("New York", top=100)
    assert set(CONTENTS.entries) - set(texts(found)) == {"new", "york", "new york", "new york times"}
    expected = VECTORS[[CONTENTS.rows[text] for text in texts(found)]] @ MODEL.encode("new york")
    assert [row["cosine"] for row in found] == pytest.approx(sorted(expected, reverse=True), abs=1e-6)
    assert "new york times" not in texts(MODEL.similar("policy", top=100))
    assert texts(MODEL.similar("New York", top=2)) == texts(found)[:2]


def test_a_query_may_be_a_vector_or_a_batch():
    vector = MODEL.encode("think tank")
    assert MODEL.similar(3 * vector, top=1) == [{"text": "think tank", "cosine": pytest.approx(1)}]
    one_by_one = [texts(MODEL.similar(query)) for query in ("tank", vector.tolist())]
    assert list(map(texts, MODEL.similar(["tank", vector]))) == one_by_one
    assert list(map(texts, MODEL.similar(np.array([vector] * 200)))) == [one_by_one[1]] * 200


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: MODEL.encode(["tank", None]), "index 1 is None"),
        (lambda: MODEL.encode({"text": ["tank"]}), "one column of the dict"),
        (lambda: MODEL.encode(Frame()), "one column of the Frame"),
        (lambda: MODEL.similar(Frame()), "one column of the Frame"),
        (lambda: MODEL.encode(b"tank"), "Give a string"),
        (lambda: MODEL.similar("..."), "holds no word"),
        (lambda: MODEL.similar([1.0, 2.0]), "33 numbers"),
        (lambda: MODEL.similar(np.zeros(33)), "all zeros"),
        (lambda: MODEL.similar("tank", top=0), "at least 1"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_threads_and_pickled_copies_agree():
    batch = [f"the think tank {number} of goverment{'s' * (number % 3)}" for number in range(200)]
    expected, fresh = MODEL.encode(batch), pickle.loads(pickle.dumps(MODEL))
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(fresh.encode, batch)), expected)

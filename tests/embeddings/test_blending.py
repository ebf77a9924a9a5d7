"""The mathematics of the default recipe, against plain dense versions and on known answers."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from addcomp_spark.embeddings.blending import blend_terms, flatten
from addcomp_spark.embeddings.context_map import ContextMap, Estimates
from addcomp_spark.embeddings.spelling_fit import Speller, conjugate_gradients, fit_spelling
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.spelling import character_grams
from addcomp_spark.vectors.compositions import COMPOSITIONS


def random_units(*shape, seed=0):
    return unit(np.random.default_rng(seed).normal(size=shape))


def test_conjugate_gradients_end_at_the_ridge_solution():
    rng = np.random.default_rng(0)
    x, y = rng.random((30, 8)) * (rng.random((30, 8)) < 0.4), rng.normal(size=(30, 3))
    expected = np.linalg.solve(x.T @ x + 0.5 * np.eye(8), x.T @ y)
    np.testing.assert_allclose(conjugate_gradients(csr_array(x), y, 0.5, steps=12), expected, atol=1e-6)


def test_an_unseen_word_lies_with_its_family():
    stems, meanings = ["walk", "sing", "paint", "jump"], random_units(4, 30)
    words = [stem + ending for stem in stems for ending in ("", "s", "ed", "er")]
    spelling = fit_spelling(pa.array(words), np.repeat(meanings, 4, axis=0))
    unseen = [f"re{stem}able" for stem in stems]
    guesses = spelling.spell(unseen)
    assert (guesses @ meanings.T).argmax(axis=1).tolist() == [0, 1, 2, 3]
    np.testing.assert_allclose(Speller(spelling).spell(pa.array(unseen)), guesses, atol=1e-6)


def test_many_words_are_spelt_as_each_is_alone():
    words = ["a", "a-", "banana", "bandana", "ñandú-ñandú", "ñandúes", "x" * 70 + "y", "xxxx", "𝔞𝔟𝔠", "𝔞𝔟"]
    uses = Counter(gram for word in words for gram in character_grams(word))
    spelling = fit_spelling(pa.array(words), random_units(len(words), 60))
    assert spelling.grams == [gram for gram, count in uses.most_common() if count >= 2]
    alone = spelling.spell(words)
    np.testing.assert_allclose(Speller(spelling).spell(pa.array(words)), alone, atol=1e-6)


@pytest.mark.parametrize("tokens", [30, 300])
def test_the_noise_of_an_estimate_is_its_squared_error(tokens):
    rng = np.random.default_rng(0)
    matrix, chances = random_units(2000, 50), rng.dirichlet(np.full(2000, 0.02))
    counts = rng.multinomial(tokens, chances, size=400)
    found = ContextMap(matrix).estimate(csr_array(counts))
    sums = counts @ matrix
    np.testing.assert_allclose(found.vectors, unit(sums), atol=1e-5)
    errors = np.square(sums - tokens * chances @ matrix).sum(axis=1) / np.square(sums).sum(axis=1)
    assert found.noise.mean() == pytest.approx(errors.mean(), rel=0.1)


def test_flattening_shrinks_a_ruling_direction():
    vectors = random_units(500, 20) * np.array([6] + [1] * 19) + 0.3
    before, after = (np.linalg.eigvalsh(np.cov(x.T)) for x in (unit(vectors), flatten(vectors, np.ones(500))))
    assert before[-1] > 10 * before[-2]
    assert after[-1] < 3 * after[-2]


def test_a_terms_own_vector_weighs_more_with_bias_and_less_with_noise():
    words = np.eye(4, dtype=np.float32)[:3] * np.array([[1], [0.5], [1]], np.float32)
    composed, foreign = unit(words[0] + words[1]), np.eye(4, dtype=np.float32)[3]
    terms = [composed, foreign, foreign, 0 * foreign, 0 * foreign]
    own = Estimates(np.vstack([unit(words), terms]), np.array([0, 0, 0, 0, 0, 0.8, 1, 1]))
    text_weights = np.array([1, 0.5, 1, 0, 0, 0, 0, 0], np.float32)
    parts = np.zeros((5, 8), np.float32)
    parts[:4, :2] = 1
    parts[4, [2, 3 + 1]] = 1  # A word, and the second term.
    table = blend_terms(own, text_weights, csr_array(parts), np.array([2, 2, 2, 2, 3]))
    literal, idiom, rare_idiom, unseen, _ = table["weight"].to_pylist()
    assert literal == pytest.approx(0, abs=1e-6) and unseen == pytest.approx(0, abs=1e-6)
    assert 1 > idiom > rare_idiom > 0
    weighted = (text_weights[:, None] * own.vectors)[3:]
    np.testing.assert_allclose(weighted[0], words[0] + words[1], atol=1e-6)
    np.testing.assert_allclose(own.vectors[3 + 1], unit(idiom * foreign + (1 - idiom) * composed), atol=1e-6)
    np.testing.assert_allclose(weighted[4], words[2] + weighted[1], atol=1e-6)


@pytest.mark.parametrize(
    "name, law",
    [
        ("weighted", lambda s, t: 0.2 * s + 0.9 * t),
        ("dilation", lambda s, t: t + 3 * np.sum(s * t, axis=1, keepdims=True) * s),
        ("matrices", lambda s, t: s[:, ::-1] - np.roll(t, 1, axis=1)),
        ("network", lambda s, t: np.maximum(s, t)),
    ],
)
def test_each_composition_learns_a_law_that_addition_misses(name, law):
    (s, t), (new_s, new_t) = random_units(2, 3000, 6), random_units(2, 200, 6, seed=1)
    rival = "matrices" if name == "network" else "additive"
    own, other = (
        np.square(COMPOSITIONS[each].fitted(s, t, law(s, t))(new_s, new_t) - law(new_s, new_t)).mean()
        for each in (name, rival)
    )
    assert own < other / 4

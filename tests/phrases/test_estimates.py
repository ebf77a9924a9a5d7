"""The estimates on Gaussian vectors, where the best weight and the noise have closed forms."""

import numpy as np
import pytest

from addcomp_spark.phrases.estimates import Products
from addcomp_spark.phrases.evidence import held_out

WIDTH = 40_000


def samples(bias, noise, how_many, seed=0):
    """Natural vectors at ``bias`` from a noiseless composed vector, which is 0."""
    rng = np.random.default_rng(seed)
    return (bias * rng.normal(size=WIDTH) + noise * rng.normal(size=(how_many, WIDTH))) / np.sqrt(WIDTH)


def products(first, second):
    vectors = np.array([first, second, 0 * first, 0 * first])
    return Products((vectors @ vectors.T)[None], np.zeros(1), np.array([True]))


@pytest.mark.parametrize(("bias", "noise"), [(0, 1), (0.5, 1), (1, 0.5), (1, 0)])
def test_bias_noise_and_weight_are_recovered(bias, noise):
    first, second = samples(bias, noise, 2)
    halves = products(first, second)
    whole = halves.doubled(np.array([np.sum((first + second) ** 2) / 4]))
    assert halves.squared_bias() == pytest.approx(bias**2, abs=0.03)
    assert halves.noise() == pytest.approx(noise, abs=0.02)
    assert halves.weight() == pytest.approx(bias**2 / (bias**2 + noise**2), abs=0.02)
    assert whole.squared_bias() == pytest.approx(halves.squared_bias())
    assert whole.noise() == pytest.approx(noise / np.sqrt(2), abs=0.02)
    assert whole.weight() == pytest.approx(bias**2 / (bias**2 + noise**2 / 2), abs=0.02)


def test_the_weight_minimises_the_error():
    halves = products(*samples(0.7, 1, 2))
    grid = np.linspace(0, 1, 101)
    assert halves.weight() == pytest.approx(grid[np.argmin([halves.error(w) for w in grid])], abs=0.005)


def test_the_held_out_half_plays_no_part_in_the_weight():
    one, other, unseen = samples(1, 1, 3)
    first, quarters = (one + other) / 2, products(one, other)
    weight = one @ other / (first @ first)
    for second in (unseen, -unseen):
        row = held_out(np.array([10]), products(first, second), quarters)[-1]
        assert row["blended"] == pytest.approx(np.linalg.norm(weight * first - second))
        assert row["advice_right"] == (second is unseen)


def test_a_phrase_missing_from_one_half_is_composed():
    halves = Products(np.ones((1, 4, 4)), np.zeros(1), np.array([False]))
    whole = halves.doubled(np.ones(1))
    assert whole.weight() == 0
    assert np.isnan([whole.noise(), whole.error(1), halves.corrected_bias(np.ones(1))]).all()

"""The estimates on Gaussian vectors, where the bias and the noise have closed forms."""

import numpy as np
import pytest

from addcomp_spark.phrases.estimates import Products

WIDTH = 40_000


def samples(bias, noise, how_many, seed=0):
    """Natural vectors at ``bias`` from a noiseless composed vector, which is 0."""
    rng = np.random.default_rng(seed)
    return (bias * rng.normal(size=WIDTH) + noise * rng.normal(size=(how_many, WIDTH))) / np.sqrt(WIDTH)


def products(first, second):
    vectors = np.array([first, second, 0 * first, 0 * first])
    return Products((vectors @ vectors.T)[None], np.zeros(1), np.ones(1), np.array([True]))


@pytest.mark.parametrize(("bias", "noise"), [(0, 1), (0.5, 1), (1, 0.5), (1, 0)])
def test_bias_noise_and_errors_are_recovered(bias, noise):
    first, second = samples(bias, noise, 2)
    halves = products(first, second)
    whole = halves.doubled(np.array([np.sum((first + second) ** 2) / 4]))
    assert halves.squared_bias() == pytest.approx(bias**2, abs=0.03)
    assert halves.noise() == pytest.approx(noise, abs=0.02)
    assert whole.squared_bias() == pytest.approx(halves.squared_bias())
    assert whole.noise() == pytest.approx(noise / np.sqrt(2), abs=0.02)
    assert whole.natural_error() == pytest.approx(noise, abs=0.02)
    assert whole.composed_error() == pytest.approx(np.sqrt(bias**2 + noise**2 / 2), abs=0.02)


def test_a_phrase_missing_from_one_half_has_no_estimates():
    halves = Products(np.ones((1, 4, 4)), np.zeros(1), np.ones(1), np.array([False]))
    whole = halves.doubled(np.ones(1))
    assert np.isnan([whole.noise(), whole.natural_error(), halves.corrected_bias()]).all()

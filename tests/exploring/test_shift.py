import numpy as np
import pytest

from addcomp_spark.exploring.shift import SMOOTHING, measure_shift

IS_B = np.repeat([False, True], 16)
ZIPF = 1 / np.arange(1, 501) / (1 / np.arange(1, 501)).sum()


def draw(rng, a, b, size, burstiness=0.0):
    """Parts of uneven size. In a bursty one, the shares themselves stray."""
    sides = [b if is_b else a for is_b in IS_B]
    shares = [rng.dirichlet(side / burstiness) if burstiness else side for side in sides]
    return np.column_stack([rng.multinomial(rng.geometric(1 / size), each) for each in shares]).astype(float)


@pytest.mark.parametrize(("size", "burstiness"), [(15, 0), (500, 0), (100, 0.02)])
def test_chance_gives_small_p_values_no_more_often_than_it_should(size, burstiness):
    rng = np.random.default_rng(0)
    shifts = [measure_shift(draw(rng, ZIPF, ZIPF, size, burstiness), IS_B, ZIPF) for _ in range(400)]
    assert 0.01 < np.mean([shift.p_value < 0.05 for shift in shifts]) < 0.075
    assert np.mean([shift.distance == 0 for shift in shifts]) > 0.8


@pytest.mark.parametrize("size", [150, 1500])
def test_the_distance_is_the_true_one_at_any_size(size):
    rng, other = np.random.default_rng(0), (ZIPF + ZIPF[::-1]) / 2
    true = np.sqrt(((ZIPF - other) ** 2 / (4 * ((ZIPF + other) / 2 + SMOOTHING))).sum())
    shifts = [measure_shift(draw(rng, ZIPF, other, size), IS_B, ZIPF) for _ in range(20)]
    assert np.mean([shift.distance for shift in shifts]) == pytest.approx(true, rel=0.1)
    assert np.median([shift.p_value for shift in shifts]) < 1e-4
    assert shifts[0].contexts_b[0] == 499


def test_a_word_of_a_few_documents_is_not_measured():
    counts = np.zeros((2, 32))
    counts[0, :3], counts[1, 16:] = 100, 100
    assert measure_shift(counts, IS_B, ZIPF[:2]) is None


def test_rounding_errors_are_no_shift():
    counts = np.outer([1, 1, 1], np.where(IS_B, 7, 11) + np.arange(32) % 3).astype(float)
    assert measure_shift(counts, IS_B, ZIPF[:3])[:2] == (0, 1)

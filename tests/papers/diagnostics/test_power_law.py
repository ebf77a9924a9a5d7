import numpy as np
import powerlaw
import pytest

from addcomp_spark.papers.diagnostics.chi_square import chi_square_test
from addcomp_spark.papers.diagnostics.power_law import MIN_TAIL, fit_power_law
from addcomp_spark.papers.diagnostics.study import log_spaced_ranks
from addcomp_spark.papers.diagnostics.zipf import fit_line

# The frequencies and p-values of the paper's Table 4. None stands for "< 0.0001".
TABLE_4 = {
    "the": ([16210, 0, 0, 0, 0], None),
    "between": ([16167, 29, 14, 0, 0], 0.0010),
    "off": ([16173, 29, 6, 2, 0], 0.0003),
    "under": ([16169, 28, 9, 3, 1], 0.0059),
    "evident": ([15992, 194, 23, 1, 0], None),
    "refugee": ([15914, 176, 77, 27, 16], 0.0002),
    "button": ([15969, 167, 43, 18, 13], None),
    "belt": ([15920, 206, 54, 24, 6], None),
    "vegetable": ([15859, 194, 93, 39, 25], 0.0126),
    "expertise": ([16053, 124, 29, 4, 0], None),
}


def body_and_tail(seed, size, alpha):
    """Uniform below 5, and a power law from there up."""
    rng = np.random.default_rng(seed)
    return np.sort(np.concatenate([rng.uniform(0.1, 5, size), 5 * (1 + rng.pareto(alpha, size))]))


def plain_fit(values):
    fits = []
    for bound in np.unique(values)[:-1]:
        if len(tail := values[values >= bound]) >= MIN_TAIL:
            alpha = 1 / np.log(tail / bound).mean()
            below = np.searchsorted(tail, tail) / len(tail)
            fits.append((alpha, bound, len(tail), np.abs(below - 1 + (bound / tail) ** alpha).max()))
    return min(fits, key=lambda fit: fit[-1])


@pytest.mark.parametrize("alpha", [0.6, 1.0, 2.0])
def test_a_known_index_and_lower_bound_are_found(alpha):
    fit = fit_power_law(body_and_tail(0, 20_000, alpha))
    assert fit.alpha == pytest.approx(alpha, rel=0.03)
    assert 4.5 < fit.lower_bound < 15


@pytest.mark.parametrize("seed", range(12))
def test_the_pruned_search_equals_the_full_one_even_with_ties(seed):
    values = body_and_tail(seed, 30 + 40 * seed, 1.2)
    values = np.ceil(values * seed) if seed % 2 else values
    assert fit_power_law(values) == pytest.approx(plain_fit(values))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(2))
def test_the_fit_agrees_with_the_powerlaw_package(seed):
    values = body_and_tail(seed, 150, 1.0)
    ours, theirs = fit_power_law(values), powerlaw.Fit(values, verbose=False).power_law
    assert (ours.alpha + 1, ours.lower_bound, ours.distance) == pytest.approx(
        (theirs.alpha, theirs.xmin, theirs.D), rel=1e-3
    )


@pytest.mark.parametrize("values", [[], [1.0, 2.0, 3.0], [2.0] * 50])
def test_too_few_distinct_values_give_no_fit(values):
    fit = fit_power_law(np.array(values))
    assert fit.tail == 0 and np.isnan(fit.alpha)


@pytest.mark.parametrize("word", TABLE_4)
def test_chi_square_gives_the_p_values_of_table_4(word):
    bins, printed = TABLE_4[word]
    p = chi_square_test(np.array([bins]))[2][0]
    assert p < 0.0001 if printed is None else round(p, 4) == printed


def test_chi_square_is_the_least_over_m():
    bins = np.random.default_rng(0).multinomial(5000, [0.98, 0.012, 0.004, 0.002, 0.002], 20)
    m = np.linspace(1 / 16, 1 / 2, 5001)[:, None]
    expected = 5000 * np.hstack([1 - m / 16, m / 32, m / 64, m / 128, m / 128])
    plain = ((bins[:, None] - expected) ** 2 / expected).sum(axis=2).min(axis=1)
    assert chi_square_test(bins)[1] == pytest.approx(plain, abs=1e-4)


def test_the_line_of_a_power_law_is_exact_and_that_of_a_curve_is_not():
    ranks = log_spaced_ranks(5000)
    assert fit_line(ranks, 0.2 * ranks**-1.1) == pytest.approx((-1.1, 0.2, 1))
    assert fit_line(ranks, np.exp(-ranks / 500))[2] < 0.7

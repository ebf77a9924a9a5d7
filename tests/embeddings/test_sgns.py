"""The SGNS gradient, its fit and the loss of Claim 4, against the objective written out."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, log_expit

from addcomp_spark.embeddings import sgns_fit
from addcomp_spark.embeddings.sgns_fit import Objective, fit_sgns
from addcomp_spark.embeddings.sgns_gradient import Band, gradients, sampled_gradients, split_tails
from addcomp_spark.embeddings.sgns_loss import sgns_asymptotes, sgns_loss
from addcomp_spark.embeddings.tiles import Tiles, banded_axes


def objective(products, counts, negatives):
    return -counts * log_expit(products) - negatives * log_expit(-products)


@pytest.fixture
def tile():
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.7, (23, 17)).astype(np.float32)
    bands = [Band(rng.standard_normal((n, 6), np.float32), rng.random(n, np.float32)) for n in counts.shape]
    i, j = np.nonzero(counts)
    return counts, (i.astype(np.uint16), j.astype(np.uint16), counts[i, j]), *bands


def test_the_gradient_is_the_objectives(tile):
    counts, cells, rows, columns = tile
    products, negatives = np.float64(rows.vectors @ columns.vectors.T), np.outer(rows.noise, columns.noise)
    above, below = (objective(products + step, counts, negatives) for step in (1e-5, -1e-5))
    slopes = (above - below) / 2e-5
    of_rows, of_columns = gradients(cells, rows, columns)
    np.testing.assert_allclose(of_rows, slopes @ columns.vectors, atol=1e-3)
    np.testing.assert_allclose(of_columns, slopes.T @ rows.vectors, atol=1e-3)


@pytest.mark.parametrize("head, groups", [(4, 3), (1, 7), (20, 2)])
def test_sampled_gradients_average_to_the_exact_one(tile, head, groups):
    rows, columns = (split_tails(size, head, groups, np.random.default_rng(0)) for size in tile[0].shape)
    pairings = (list(zip(rows, columns[turn:] + columns[:turn], strict=True)) for turn in range(groups))
    turns = [sampled_gradients(*tile[1:], head, pairing) for pairing in pairings]
    for side, exact in enumerate(gradients(*tile[1:])):
        np.testing.assert_allclose(np.mean([turn[side] for turn in turns], axis=0), exact, atol=1e-3)


@pytest.mark.parametrize("is_sampled", [False, True])
def test_with_enough_dimensions_the_fit_is_shifted_pmi(monkeypatch, is_sampled):
    if is_sampled:
        monkeypatch.setattr(sgns_fit, "MAX_DENSE_CELLS", 0)
        monkeypatch.setattr(sgns_fit, "HEAD", 8)
    counts = np.random.default_rng(0).integers(5, 60, (24, 24))
    tiles = Tiles.cut(lambda: [csr_array(counts)], *banded_axes(counts.sum(1), counts.sum(0), side=12))
    v, u = fit_sgns(tiles, Objective(negatives=2), dim=32, epochs=60, seed=0, rate=0.02)
    noise = counts.sum(0) ** 0.75 / np.sum(counts.sum(0) ** 0.75)
    best = np.log(counts / (2 * np.outer(counts.sum(1), noise)))
    assert np.sqrt(np.mean((v @ u.T - best) ** 2)) < 0.15 * best.std()


@pytest.mark.parametrize("k", [1, 2, 20])
def test_the_loss_of_claim_4_is_the_objective_less_its_least_value(k):
    errors, p, noise = np.linspace(-6, 6, 25), 0.03, 0.01
    best = np.log(p / (k * noise))
    expected = objective(best + errors, p, k * noise) - objective(best, p, k * noise)
    assert sgns_loss(errors, p, noise, k) == pytest.approx(expected, abs=1e-12)
    assert k * noise * expit(best) == pytest.approx(p * expit(-best))


def test_the_loss_nears_its_asymptotes_and_its_limit():
    errors = np.array([-30.0, 30.0])
    under, over = sgns_asymptotes(errors, 0.03, 0.01, 2)
    assert sgns_loss(errors, 0.03, 0.01, 2) == pytest.approx([under[0], over[1]])
    assert sgns_loss(errors / 10, 0.03, 0.01, 1e7) == pytest.approx(
        sgns_loss(errors / 10, 0.03, 0.01, np.inf), 1e-4
    )


def test_sampled_negatives_reach_nearly_the_exact_fits_loss(monkeypatch):
    rng, sizes = np.random.default_rng(0), 300 / np.arange(5, 485) ** 0.6
    meanings = rng.standard_normal((len(sizes), 4))
    counts = rng.poisson(np.outer(sizes, sizes) * np.exp(0.3 * meanings @ meanings.T) / 100)
    noise = counts.sum(0) ** 0.75 / np.sum(counts.sum(0) ** 0.75)
    negatives = 2 * np.outer(counts.sum(1), noise)
    tiles = Tiles.cut(lambda: [csr_array(counts)], *banded_axes(sizes, sizes, side=40))

    def gain():
        v, u = fit_sgns(tiles, Objective(negatives=2), dim=12, epochs=2, seed=0, rate=0.03)
        start = np.log(counts.sum(0) / counts.sum() / (2 * noise))
        return np.sum(objective(start, counts, negatives) - objective(v @ u.T, counts, negatives))

    exact = gain()
    monkeypatch.setattr(sgns_fit, "MAX_DENSE_CELLS", 0)
    monkeypatch.setattr(sgns_fit, "HEAD", 72)
    assert gain() > 0.9 * exact > 0

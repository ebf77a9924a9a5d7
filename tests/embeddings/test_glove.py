import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.embeddings.glove import fit_glove
from addcomp_spark.embeddings.tiles import Tiles, banded_axes


def fitted(counts, dim, epochs):
    tiles = Tiles.cut(lambda: [csr_array(counts)], *banded_axes(*map(np.ones, counts.shape), side=16))
    (v, v_bias), (u, u_bias) = fit_glove(tiles, dim=dim, epochs=epochs, seed=0)
    return v @ u.T + v_bias[:, None] + u_bias


def test_it_recovers_log_counts_of_low_rank_and_ignores_empty_cells():
    rng = np.random.default_rng(0)
    logs = 0.5 * rng.standard_normal((60, 3)) @ rng.standard_normal((3, 50)) + rng.uniform(3, 5, 50)
    counts = np.exp(logs) * (rng.random(logs.shape) < 0.7)
    assert np.abs(fitted(counts, 3, 400) - logs).mean() < 0.02


def test_rare_cells_weigh_less():
    """With no room for both, the fit sides with the cells above the cut-off."""
    counts = np.where(np.random.default_rng(0).random((40, 40)) < 0.5, 1.0, 100.0)
    weights, errors = np.minimum(counts / 10, 1) ** 0.75, fitted(counts, 1, 200) - np.log(counts)
    assert abs(np.average(errors, weights=weights)) < 0.05 < 0.5 < errors.mean()

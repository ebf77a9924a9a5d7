import numpy as np
import pytest
from scipy.sparse import random_array

from addcomp_spark import machine
from addcomp_spark.embeddings.tiles import Tiles, banded_axes


@pytest.mark.parametrize("seed", range(6))
def test_products_and_sums_equal_the_matrixs_in_memory_and_on_disk(monkeypatch, seed):
    monkeypatch.setattr(machine, "memory_to_hold", lambda: 0 if seed % 2 else 1e9)
    rng = np.random.default_rng(seed)
    height, width = rng.integers(3, 90, 2)
    matrix, cut = random_array((height, width), density=0.2, format="csr", rng=rng), rng.integers(height)
    axes = banded_axes(rng.random(height), rng.random(width), side=int(rng.integers(2, 40)))
    tiled = Tiles.cut(lambda: [matrix[:cut], matrix[cut:]], *axes)
    right, left = rng.random((width, 5)), rng.random((height, 5))
    np.testing.assert_allclose(tiled.times(right), matrix @ right, rtol=1e-5)
    np.testing.assert_allclose(tiled.times(left, transposed=True), matrix.T @ left, rtol=1e-5)
    for found, axis in zip(tiled.sums(), (1, 0), strict=True):
        np.testing.assert_allclose(found, matrix.sum(axis), rtol=1e-5)


def test_a_rows_product_does_not_depend_on_the_rows_that_come_with_it():
    rng = np.random.default_rng(0)
    matrix, dense = random_array((900, 2000), density=0.05, format="csr", rng=rng), rng.random((2000, 5))
    whole = Tiles.of(matrix).times(dense)
    np.testing.assert_allclose(whole, matrix @ dense, rtol=1e-5)
    for rows in (1, 100, 400):
        np.testing.assert_array_equal(Tiles.of(matrix[:rows]).times(dense), whole[:rows])

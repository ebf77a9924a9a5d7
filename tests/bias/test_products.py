"""The sparse kernels against dense NumPy."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.products import entries, row_dots, row_squares
from addcomp_spark.vectors.stacking import row_blocks, stack_rows
from addcomp_spark.vectors.transforms import parse_transform


@pytest.fixture(params=range(3))
def dense(request):
    """Its rows go from empty to full."""
    random = np.random.default_rng(request.param)
    return random.normal(size=(12, 31)) * (random.random((12, 31)) < np.linspace(0, 1, 12)[:, None])


def test_inner_products(dense):
    rows, ids = csr_array(dense), np.arange(len(dense))
    dots = row_dots(rows, ids[:, None], rows, ids[None, :])
    np.testing.assert_allclose(dots, dense @ dense.T, atol=1e-12)
    assert np.array_equal(dots.diagonal(), row_squares(rows))


def test_entries_are_zero_where_there_is_no_cell_or_no_column(dense):
    found = entries(csr_array(dense), np.arange(len(dense))[:, None], np.arange(-1, dense.shape[1]))
    assert np.array_equal(found, np.pad(dense, [(0, 0), (1, 0)]))


@pytest.mark.parametrize("expected_cells", [0, 100, 2000])
def test_stacked_rows_keep_narrow_columns_however_many_cells_were_expected(dense, expected_cells):
    stacked = stack_rows(row_blocks(csr_array(dense), 5), dense.shape[1], expected_cells)
    assert np.array_equal(stacked.toarray(), dense)
    assert stacked.indices.dtype == np.int32


def test_the_sparse_part_tells_all_counts_apart_small_and_large(dense):
    counts = np.random.default_rng(0).choice([1, 2, 254, 255, 256, 257, 10**6], dense.shape) * (dense != 0)
    shares, floor = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), 1 / dense.shape[1]
    found = sparse_part(csr_array(counts), parse_transform("sqrt"))
    np.testing.assert_allclose(found.toarray(), np.sqrt(shares + floor) - np.sqrt(floor), atol=1e-15)

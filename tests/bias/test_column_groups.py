"""Rows that are split by column and packed come back as they were."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark.vectors.column_groups import even_ranges, pack_by_columns


@pytest.mark.parametrize("groups", [1, 3, 700])
def test_each_group_unpacks_to_its_columns(groups):
    counts = np.random.default_rng(0).choice([0, 1, 254, 255, 2**40], (9, 600), p=[0.96, *[0.01] * 4])
    counts[2, :500] = 0
    counts[4] = 0
    stops = even_ranges([csr_array(counts)], groups)
    assert len(stops) == groups
    pieces, columns = pack_by_columns(csr_array(counts), stops), np.arange(600)
    for first, stop, piece in zip([0, *stops[:-1]], stops, pieces, strict=True):
        assert np.array_equal(piece.unpack().toarray(), counts * ((first <= columns) & (columns < stop)))


def test_ranges_are_narrow_where_columns_are_full():
    counts = np.zeros((4, 12))
    counts[0], counts[:, :4] = 1, 1
    assert even_ranges([csr_array(counts)], 2) in ([2, 12], [3, 12])

import numpy as np
import pytest

from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore


@pytest.mark.parametrize("ids", [[], [0], [3, 4, 9], [-2, 5, 10**6], range(10**4)])
def test_the_cells_of_some_targets_are_told_without_their_rows(shared_run, ids):
    matrix = Counts(RunStore.open(shared_run)).matrix("left")
    lengths = np.diff(matrix.load().indptr)
    expected = sum(lengths[id_] for id_ in ids if 0 <= id_ < len(lengths))
    assert matrix.cells_of(np.array(ids, np.int64)) == expected

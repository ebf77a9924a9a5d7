"""Stored counts as a source of rows."""

import numpy as np
import pytest

from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.sources import RowSource


@pytest.mark.parametrize(("memory", "reads"), [("8g", 2), ("0.001m", 3)])
def test_rows_are_kept_for_another_pass_if_memory_allows(shared_run, monkeypatch, memory, reads):
    monkeypatch.setenv("ADDCOMP_MEMORY", memory)
    matrix, read = Counts(RunStore.open(shared_run)).matrix("word"), []

    def noting(rows, ids):
        read.append(ids)
        return rows

    source = RowSource(matrix, noting).keeping()
    for ids in np.array([[0, 1, 3], [0, 2, 3], [0, 1, 3]]):
        (found,) = source.map(lambda rows, _: rows.toarray(), ids)
        assert np.array_equal(found, matrix.rows(ids).toarray())
    assert len(read) == reads

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.counting.matrix import Part, StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore


def test_without_a_checksum_targets_must_be_in_order_across_row_groups(tmp_path):
    def read(targets):
        table = pa.table({"target": targets, "context": [0, 1, 0, 1], "count": [1, 2, 3, 4]})
        table = table.append_column("label", pa.nulls(4, pa.string()))
        pq.write_table(table, tmp_path / "part", row_group_size=2)
        folder = Stored(locate(tmp_path), "", {"part": None})
        return StoredMatrix(folder, [Part("part", 0, 2, 4)], 2, False).load().toarray().tolist()

    assert read([0, 0, 1, 1]) == [[1, 2], [3, 4]]
    with pytest.raises(InputError, match="damaged"):
        read([1, 1, 0, 0])


@pytest.mark.parametrize("ids", [[], [0], [3, 4, 9], [-2, 5, 10**6], range(10**4)])
def test_the_cells_of_some_targets_are_told_without_their_rows(shared_run, ids):
    matrix = Counts(RunStore.open(shared_run)).matrix("left")
    lengths = np.diff(matrix.load().indptr)
    expected = sum(lengths[id_] for id_ in ids if 0 <= id_ < len(lengths))
    assert matrix.cells_of(np.array(ids, np.int64)) == expected

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.counting.matrix import Part, StoredMatrix
from addcomp_spark.errors import InputError
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.locate import locate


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

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.export.tables import export_table
from addcomp_spark.storage.locate import locate

PHRASES = ["=1+1 x", "+a b", "-a b", "@a b", "'=a b", "'tis true", 'a,"b" c', "null nan", "são paulo"]
TABLE = pa.table({"phrase": PHRASES, "npmi": [-0.5] * 8 + [None]})


def written(table, file):
    export_table(table, locate(file))
    return file


def test_csv_holds_no_formula_and_leaves_numbers_alone(tmp_path):
    text = written(TABLE, tmp_path / "a.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff")
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert [row["phrase"] for row in rows] == [f"'{phrase}" for phrase in PHRASES[:5]] + PHRASES[5:]
    assert [row["npmi"] for row in rows] == ["-0.5"] * 8 + [""]


@pytest.mark.parametrize("table", [TABLE, TABLE.slice(0, 0)])
def test_the_other_formats_keep_the_text_as_it_is(table, tmp_path):
    assert pq.read_table(written(table, tmp_path / "a.parquet")) == table
    assert json.loads(written(table, tmp_path / "a.JSON").read_bytes()) == table.to_pylist()
    lines = written(table, tmp_path / "new" / "a.txt").read_text(encoding="utf-8").splitlines()
    assert lines == table["phrase"].to_pylist()


@pytest.mark.parametrize(("example", "is_marked"), [("“Red tape”", True), ("Red tape", False), (None, False)])
def test_csv_is_marked_as_utf_8_whichever_column_needs_it(example, is_marked, tmp_path):
    table = pa.table({"text": ["red tape"], "example": pa.array([example], pa.string())})
    assert written(table, tmp_path / "a.csv").read_text(encoding="utf-8").startswith("\ufeff") == is_marked

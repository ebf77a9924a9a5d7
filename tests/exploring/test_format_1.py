"""A run that was stored without its text can be explored too, and says what it lacks."""

import json
import shutil
from pathlib import Path

import pytest

from addcomp_spark import open_run


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/format-1.zip", tmp_path / "old")
    return tmp_path / "old"


def test_examples_are_normalised_words_without_a_source(addcomp, stored):
    printed = addcomp("examples", stored, "white house", "--top", 0, "--json")
    rows = json.loads(printed.out)
    assert len(rows) == open_run(stored).count("white house", kind="ordered")
    assert {(row["match"], row["file"]) for row in rows} == {("white house", None)}
    assert "without its text" in printed.err
    assert "white house" in addcomp("examples", stored, "white house").out
    assert "president" in addcomp("collocates", stored, "white house").out


def test_a_corpus_does_not_differ_from_itself(addcomp, stored):
    printed = addcomp("compare", stored, stored, "--json")
    rows = json.loads(printed.out)
    assert {(row["keyness"], row["shift"], row["shifted"]) for row in rows} == {(0, 0, False)}
    assert "without its text" in printed.err

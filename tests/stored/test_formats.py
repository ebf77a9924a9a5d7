"""A run that a release has stored must open, whole, in every later one. The archives are never made anew."""

import shutil
from pathlib import Path

import pytest

import addcomp_spark
from addcomp_spark.storage.store import RunStore


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "run")
    return addcomp_spark.open_run(tmp_path / "run")


def test_every_table_of_format_1_is_read(stored):
    assert [stage["state"] for stage in stored.info()["stages"]] == ["complete"] * 42
    folders = {file.parent.relative_to(Path(stored)).as_posix() for file in Path(stored).rglob("*.parquet")}
    assert sum(len(stored.table(folder)) > 0 for folder in folders) > 50
    assert (stored.count("white house"), stored.count("king crown", kind="ordered")) == (33, 3)
    assert stored.bias("white house", transform="sqrt")["bias"] == pytest.approx(0.5516310105647255)


def test_listed_phrases_of_format_1_become_corrections(stored):
    listed = stored.table("targets/kind=ordered").to_pylist()
    typed = [f"{row['s']} {row['t']}" for row in listed if row["listed"]]
    assert typed and RunStore.open(stored).stats("corrections") == {"keep": [], "drop": [], "list": typed}


def test_format_1_answers_queries_and_fills_a_report(stored, addcomp):
    (nearest,) = addcomp_spark.open_embedding(stored).similar("king", top=1)
    assert nearest == {"text": "queen", "cosine": pytest.approx(0.76755, abs=1e-5)}
    for name in ("nearfar", "glove", "sgns"):
        assert addcomp_spark.open_embedding(stored, name).vector("white house", natural=True).shape == (6,)
    assert addcomp_spark.rank_phrases(stored, top=2)["phrase"].to_pylist() == ["red wolf", "white house"]
    addcomp("report", Path(stored))
    page = (Path(stored) / "report.html").read_text()
    sections = ("Bias", "Theory", "Simulations", "Embeddings", "Evaluation", "Analogies", "Pairs")
    assert all(f">{section}</h2>" in page for section in sections)


def test_format_1_takes_new_stages_from_its_tokens(spark, stored):
    addcomp_spark.add_phrases(stored, ["queen king"])
    assert stored.count("queen king", kind="ordered") > 0
    assert addcomp_spark.measure_bias(stored, transforms="sqrt")[0]["phrases"] > 0
    assert stored.bias("white house", transform="sqrt")["bias"] == pytest.approx(0.5516310105647255)

"""Bias, noise, literalness and vectors give the same tables on the executors as on the driver."""

import shutil
from dataclasses import dataclass

import numpy as np
import pytest

from addcomp_spark import InputError, embed, load_model, machine, measure_bias, open_run, rank_phrases
from addcomp_spark.engine.placement import COUNTING, MEASURING, SETTING, choose_engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.vectors import column_join
from tests.engine.tables import assert_close


@dataclass
class FakeCluster:
    cores: int
    wish: str | None = None
    is_cluster: bool = True

    def driver(self):
        return DRIVER

    def setting(self, key):
        return {SETTING: self.wish}[key]


@pytest.mark.parametrize(
    "engine, cells, place",
    [
        (FakeCluster(64), 10**8, "driver"),
        (FakeCluster(64), 10**10, "executors"),
        (FakeCluster(6), 10**10, "driver"),
        (FakeCluster(7), 10**10, "executors"),
        (FakeCluster(64, "driver"), 10**10, "driver"),
        (FakeCluster(2, "executors"), 10, "executors"),
    ],
)
def test_the_driver_works_where_it_suffices_and_the_choice_is_told(engine, cells, place, monkeypatch, caplog):
    monkeypatch.setattr(machine, "cores", lambda: 4)
    caplog.set_level("INFO", "addcomp_spark")
    assert choose_engine(engine, MEASURING, cells) is (engine if place == "executors" else DRIVER)
    assert f"on the {place}," in caplog.text


def test_one_machine_has_no_choice_and_a_misspelt_wish_is_refused():
    assert choose_engine(FakeCluster(64, is_cluster=False), MEASURING, 10**10) is DRIVER
    with pytest.raises(InputError, match="auto, driver, executors"):
        choose_engine(FakeCluster(64, "workers"), MEASURING, 10)


def test_counting_is_left_to_spark_unless_it_is_small_and_spark_is_local():
    local, cluster = FakeCluster(2, is_cluster=False), FakeCluster(2)
    assert choose_engine(local, COUNTING, 1000) is DRIVER
    assert choose_engine(local, COUNTING, 10**8) is local
    assert choose_engine(cluster, COUNTING, 1000) is cluster


def test_executors_give_the_drivers_tables(spark, run, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(column_join, "MIN_GROUP_CELLS", 1)
    caplog.set_level("INFO", "addcomp_spark")
    other = shutil.copytree(run, tmp_path / "other")
    asking = spark.newSession()
    asking.conf.set(SETTING, "executors")
    for folder, session in ((run, spark), (other, asking)):
        measure_bias(folder, transforms="pmi", schemes="nearfar", normalize="occurrences", spark=session)
        rank_phrases(folder, spark=session)
    assert caplog.text.count("on the executors") >= 2
    assert_close(open_run(other).table("bias"), open_run(run).table("bias"))
    assert_close(rank_phrases(other).sort_by("phrase"), rank_phrases(run).sort_by("phrase"))


def test_executors_give_the_drivers_vectors_to_terms_and_rare_words(spark, run, tmp_path, caplog):
    caplog.set_level("INFO", "addcomp_spark")
    other = shutil.copytree(run, tmp_path / "other")
    asking = spark.newSession()
    asking.conf.set(SETTING, "executors")
    for folder, session in ((run, spark), (other, asking)):
        assert embed(folder, dim=8, epochs=2, spark=session)["terms"]
    assert caplog.text.count("on the executors") == 1
    texts = ["white house", "hot dog", "red wolf", "king"]
    np.testing.assert_allclose(load_model(other).encode(texts), load_model(run).encode(texts), atol=1e-6)

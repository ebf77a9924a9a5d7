"""The main job under spark-submit, with the zipped package, and executors that have no HOME to write to."""

import re
import sys
from pathlib import Path

import pytest
from pyarrow import fs

from benchmarks.standalone import SPARK_HOME, spark_environment
from tests.engine.servers.programs import (
    EXECUTORS,
    NO_HOME,
    PATIENCE_SECONDS,
    conf_flags,
    running,
    s3a_jars,
    wait_until,
)
from tests.support import assert_same_tables

JOBS = Path(__file__).parents[3] / "jobs"


@pytest.fixture
def killed_and_resumed(bare_python, zipped_package, options, tmp_path):
    def submit(corpus, run, settings):
        as_on_yarn = {f"spark.executorEnv.{k}": v for k, v in {**NO_HOME, "HADOOP_USER_NAME": "yarn"}.items()}
        pythons = {"spark.pyspark.python": bare_python, "spark.pyspark.driver.python": sys.executable}
        command = [SPARK_HOME / "bin/spark-submit", "--py-files", zipped_package]
        command += conf_flags(EXECUTORS | as_on_yarn | pythons | settings)
        command += [JOBS / "run.py", corpus, "--out", run, *options]
        environment, log = spark_environment({"HADOOP_USER_NAME": "alice"}), tmp_path / "log"

        with running(command, log, environment) as job:
            counting = re.compile(r"Reading the corpus: done.*: done", re.DOTALL)
            wait_until(lambda: job.poll() is not None or counting.search(log.read_text()))
            assert job.poll() is None, log.read_text()[-5000:]
        with running(command, log, environment) as job:
            assert job.wait(PATIENCE_SECONDS) == 0, log.read_text()[-5000:]
        assert "Reading the corpus: already done" in log.read_text()

    return submit


def check(run, local_run):
    assert_same_tables(run, local_run)
    assert "white house" in (run / "report.html").read_text()
    assert not [file for file in run.rglob("*") if file.name.startswith((".", "_work"))]


def test_hdfs_with_executors_of_another_user(killed_and_resumed, hdfs, corpus, local_run, tmp_path):
    hdfs.shell("-put", corpus, "/corpus")
    killed_and_resumed("hdfs:///corpus/**/*.txt", "hdfs:///run", {"spark.hadoop.fs.defaultFS": hdfs.uri})
    hdfs.shell("-get", "/run", tmp_path / "run")
    check(tmp_path / "run", local_run)
    assert {line.split()[2] for line in hdfs.shell("-ls", "-R", "/run").stdout.splitlines()} == {"alice"}


def test_s3_with_the_corpus_at_a_buckets_root(killed_and_resumed, s3, corpus, local_run, tmp_path):
    for bucket in ("corpus", "runs"):
        s3.system.create_dir(bucket)
    fs.copy_files(str(corpus), "corpus", destination_filesystem=s3.system)
    killed_and_resumed("s3a://corpus", "s3a://runs/run", s3.settings | {"spark.jars": ",".join(s3a_jars())})
    (tmp_path / "run").mkdir()
    fs.copy_files("runs/run", str(tmp_path / "run"), source_filesystem=s3.system)
    check(tmp_path / "run", local_run)

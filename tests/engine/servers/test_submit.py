"""The main job as docs/clusters.md submits it, on executors that have no HOME to write to."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from addcomp_spark.engine.placement import SETTING
from benchmarks.standalone import spark_environment
from tests.engine.servers import programs
from tests.engine.servers.programs import EXECUTORS, NO_HOME, conf_flags, running
from tests.engine.tables import assert_updated_run

ROOT = Path(__file__).parents[3]
SMALL = {"spark.executor.cores": 1, "spark.executor.memory": "1g", "spark.speculation": "false"}
AS_ON_YARN = {f"spark.executorEnv.{k}": v for k, v in {**NO_HOME, "HADOOP_USER_NAME": "yarn"}.items()}


@pytest.fixture
def killed_resumed_and_updated(options, tmp_path):
    def submit(corpus, run, site, settings, add_files):
        (tmp_path / "spark-defaults.conf").write_text("".join(f"{k} {v}\n" for k, v in site.items()))
        command = [ROOT / "scripts/submit", f"--conf=spark.pyspark.driver.python={sys.executable}"]
        command += conf_flags(EXECUTORS | SMALL | AS_ON_YARN | settings)
        command += [ROOT / "jobs/run.py", corpus, "--out", run, f"--json-to={run}.json", *options]
        environment = spark_environment({"HADOOP_USER_NAME": "alice", "SPARK_CONF_DIR": str(tmp_path)})
        log = tmp_path / "log"

        def finish(*flags):
            with running([*command, *flags], log, environment) as job:
                assert job.wait(programs.PATIENCE_SECONDS) == 0, log.read_text()[-5000:]
            return log.read_text()

        with running(command, log, environment) as job:
            programs.wait_until(
                lambda: job.poll() is not None or "Reading the corpus: done" in log.read_text()
            )
            time.sleep(2)  # Into the next stage.
            assert job.poll() is None, log.read_text()[-5000:]
        assert "Reading the corpus: already done" in finish()
        add_files()
        return finish("--update")

    return submit


def test_hdfs_with_the_zipped_package_on_executors_of_another_user(
    killed_resumed_and_updated, hdfs, bare_python, earlier_corpus, corpus, local_run, tmp_path
):
    hdfs.shell("-put", earlier_corpus, "/corpus")
    add_files = partial(hdfs.shell, "-put", corpus / "a/b", "/corpus/a/b")
    site = {"spark.hadoop.fs.defaultFS": hdfs.uri, "spark.hadoop.dfs.replication": "${copies}"}
    settings = {
        "spark.master": "local-cluster[1,1,1024]",  # Each executor has to compile the kernels.
        "spark.pyspark.python": bare_python,
        "spark.driver.extraJavaOptions": "-Dcopies=1",
        "spark.executor.extraJavaOptions": "-Dcopies=2",
    }
    log = killed_resumed_and_updated("hdfs:///corpus/**/*.txt", "hdfs:///run", site, settings, add_files)
    assert "on the driver, whose" in log
    hdfs.shell("-get", "/run", "/run.json", tmp_path)
    assert_updated_run(tmp_path / "run", local_run)
    assert json.loads((tmp_path / "run.json").read_text())["report"].endswith("/run/report.html")
    listed = [line.split() for line in hdfs.shell("-ls", "-R", "/run").stdout.splitlines()]
    assert {line[2] for line in listed} == {"alice"}
    assert "2" in {line[1] for line in listed if "/tokens/block-" in line[-1]}


def test_s3_with_every_partition_measured_on_the_executors(
    killed_resumed_and_updated, s3, earlier_corpus, corpus, local_run, tmp_path
):
    for bucket in ("corpus", "runs"):
        s3.system.create_dir(bucket)
    s3.upload(earlier_corpus, "corpus")
    add_files = partial(s3.upload, corpus / "a/b", "corpus/a/b")
    settings = {
        "spark.master": "local-cluster[1,1,1024]",
        "spark.jars": ",".join(programs.s3a_jars()),
        "spark.pyspark.python": sys.executable,
        SETTING: "executors",
    }
    log = killed_resumed_and_updated("s3a://corpus", "s3a://runs/run", s3.settings, settings, add_files)
    assert "on the executors" in log
    assert_updated_run(s3.download("runs/run", tmp_path / "run"), local_run)

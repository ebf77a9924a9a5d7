"""jobs/ on a real standalone cluster whose workers cannot import the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from addcomp_spark import measure_bias
from benchmarks.measure import kill_tree
from benchmarks.standalone import SPARK_HOME, read_events, spark_environment, standalone
from tests.support import MIN_COUNT, assert_same_tables, write_corpus

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 600


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def cluster(folder):
    with standalone(folder, workers=2) as started:
        yield started


@pytest.fixture
def submit(cluster, bare_python, documents, tmp_path):
    (tmp_path / "corpus").mkdir()
    for number in range(4):
        write_corpus(tmp_path / f"corpus/{number}.txt", documents[number::4])
    started = []

    def start(*options, driver=sys.executable):
        command = [SPARK_HOME / "bin/spark-submit", *cluster.settings(tmp_path / "events"), *options]
        command += [
            f"--conf=spark.pyspark.python={bare_python}",
            f"--conf=spark.pyspark.driver.python={driver}",
        ]
        command += [
            ROOT / "jobs/count.py",
            "corpus",
            "--out=run",
            "--format=tokens",
            f"--min-count={MIN_COUNT}",
        ]
        with (tmp_path / "log").open("w") as log:
            started.append(
                subprocess.Popen(command, cwd=tmp_path, env=spark_environment(), stdout=log, stderr=log)
            )
        return started[0]

    yield start
    if started[0].poll() is None:
        kill_tree(psutil.Process(started[0].pid))


def check_result(job, tmp_path, shared_run):
    assert job.wait(PATIENCE_SECONDS) == 0, (tmp_path / "log").read_text()[-5000:]
    measure_bias(tmp_path / "run")
    assert_same_tables(tmp_path / "run", shared_run)
    assert not [
        file for file in (tmp_path / "run").rglob("*") if file.name.startswith((".", "_work", "_att"))
    ]


def test_the_packaged_job_gives_the_local_tables_with_speculation(submit, bare_python, tmp_path, shared_run):
    packager = [ROOT / "scripts/package-for-cluster", "--no-environment", tmp_path]
    subprocess.run(packager, check=True, env=spark_environment({"PYTHON": sys.executable}))
    eager = {"": "true", ".multiplier": 0, ".quantile": 0, ".minTaskRuntime": "1ms", ".interval": "10ms"}
    speculation = [f"--conf=spark.speculation{key}={value}" for key, value in eager.items()]
    job = submit("--py-files", tmp_path / "addcomp_spark.zip", *speculation, driver=bare_python)
    check_result(job, tmp_path, shared_run)
    assert (
        len({task["Task Info"]["Executor ID"] for task in read_events(tmp_path / "events", "TaskEnd")}) == 2
    )


def test_an_executor_killed_in_mid_count_changes_nothing(submit, tmp_path, shared_run):
    (tmp_path / "modules").mkdir()
    shutil.copy(Path(__file__).with_name("dying_daemon.py"), tmp_path / "modules")
    job = submit(
        "--conf=spark.python.daemon.module=dying_daemon",
        f"--conf=spark.executorEnv.PYTHONPATH={tmp_path / 'modules'}",
        f"--conf=spark.executorEnv.DEATH_MARK={tmp_path / 'died'}",
    )
    check_result(job, tmp_path, shared_run)
    reasons = {task["Task End Reason"]["Reason"] for task in read_events(tmp_path / "events", "TaskEnd")}
    assert "ExecutorLostFailure" in reasons

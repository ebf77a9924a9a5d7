"""What is wrong with Java or the workers is found before any work, with the remedy."""

import subprocess
import sys

import pytest

from addcomp_spark import InputError
from addcomp_spark.engine import workers
from addcomp_spark.engine.java import check_java
from addcomp_spark.engine.spark import SparkEngine


@pytest.mark.parametrize(
    "says, message",
    [
        (None, "not found in JAVA_HOME"),
        ('java version "1.8.0_402"', "is Java 8"),
        ("no runtime", "not a working"),
    ],
)
def test_a_missing_or_old_java(tmp_path, monkeypatch, says, message):
    if says:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho '{says}' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(InputError, match=f"{message}.*Java 17 or newer"):
        check_java()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems ignore the limit")
def test_a_limit_on_address_space_is_named(tmp_path):
    command = ["bash", "-c", 'ulimit -v 1000000; "$0" -m addcomp_spark.engine.java', sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "ulimit -v" in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "on_context, name, value, message",
    [
        (False, "_NEEDED", ("numpy", "no_such_library"), "lacks no_such_library"),
        (False, "__version__", "0.0", "and the driver 0.0"),
        (True, "pythonVer", "3.99", "is not version 3.\\d+, as the driver"),
        (True, "pythonExec", "/no/such/python", "cannot start their Python"),
    ],
)
def test_workers_that_cannot_run_the_package(spark, monkeypatch, on_context, name, value, message):
    monkeypatch.setenv("PYSPARK_PYTHON", spark.sparkContext.pythonExec)
    monkeypatch.setattr(workers, "_prepared", set())
    monkeypatch.setattr(spark.sparkContext if on_context else workers, name, value)
    with pytest.raises(InputError, match=f"{message}.*spark.pyspark.python"):
        workers.prepare_workers(spark)


def test_a_full_disk_in_a_task_is_raised_as_one(spark):
    def fill(_):
        raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="No space left"):
        SparkEngine(spark).map([0], fill)


def test_the_modules_of_tasks_import_no_library_that_the_workers_are_not_asked_for():
    others = {"filelock", "jinja2", "matplotlib", "rich", "safetensors", "sklearn", "threadpoolctl"}
    program = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv[1:]));"
        "import addcomp_spark.pipeline, addcomp_spark.exploring.two_corpora"
    )
    subprocess.run([sys.executable, "-c", program, *others.difference(workers._NEEDED)], check=True)

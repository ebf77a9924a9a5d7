"""How our jobs behave in the caller's session."""

import subprocess
import sys
import textwrap
import threading
import time

import pytest

from addcomp_spark import machine, progress
from addcomp_spark.engine import session
from addcomp_spark.engine.masters import expected_cores
from addcomp_spark.engine.spark import SparkEngine


@pytest.fixture
def context(spark):
    spark.sparkContext.setJobGroup("theirs", "their description")
    yield spark.sparkContext
    spark.sparkContext._jsc.clearJobGroup()


def test_a_job_has_its_steps_name_and_the_callers_group(spark, context):
    def properties(_):
        from pyspark import TaskContext

        return [
            TaskContext.get().getLocalProperty(f"spark.{key}") for key in ("job.description", "jobGroup.id")
        ]

    with progress.step("Counting sheep"):
        assert SparkEngine(spark).map([0], properties) == [["addcomp: Counting sheep", "theirs"]]
    assert context.getLocalProperty("spark.job.description") == "their description"
    assert not context.getJobTags()


def test_cancelling_the_callers_group_stops_a_job_whose_progress_is_shown(spark, context, monkeypatch):
    is_shown = threading.Event()
    monkeypatch.setattr(progress, "advance", lambda done, total: total and is_shown.set())
    threading.Thread(target=lambda: is_shown.wait(120) and context.cancelJobGroup("theirs")).start()
    with pytest.raises(Exception, match="cancelled job group theirs"):
        SparkEngine(spark).map([60, 60, 60], time.sleep)


@pytest.mark.parametrize(
    "settings, cores",
    [
        ({}, 4),
        ({"executor.instances": "8", "executor.cores": "4"}, 32),
        ({"executor.instances": "8", "executor.cores": "4", "task.cpus": "2"}, 16),
        ({"cores.max": "24", "executor.cores": "4"}, 24),
        (
            {
                "dynamicAllocation.enabled": "true",
                "dynamicAllocation.maxExecutors": "5",
                "executor.cores": "2",
            },
            10,
        ),
        ({"dynamicAllocation.enabled": "true"}, 128),
        ({"dynamicAllocation.enabled": "true", "master": "local[4]"}, 4),
        ({"executor.instances": "8", "default.parallelism": "4"}, 4),
    ],
)
def test_work_is_planned_for_executors_that_have_yet_to_join(settings, cores):
    assert expected_cores(4, {f"spark.{key}": value for key, value in settings.items()}.get) == cores


@pytest.mark.parametrize("mode, starts", [("cluster", 1), ("client", 0)])
def test_a_driver_in_the_cluster_starts_a_session_even_with_nothing_to_do(mode, starts, monkeypatch):
    started = []
    monkeypatch.setenv("PYSPARK_GATEWAY_PORT", "0")
    monkeypatch.setattr(session, "_jvm_settings", lambda: {"spark.submit.deployMode": mode})
    monkeypatch.setattr(session, "get_context", lambda: started.append(True))
    with session.configured({}):
        assert len(started) == starts


@pytest.mark.parametrize(
    ("master", "threads"), [(None, 8), ("local[*]", 8), ("local", 1), ("local[3]", 3), ("local[3,2]", 3)]
)
def test_the_driver_stands_in_with_the_masters_threads(monkeypatch, master, threads):
    monkeypatch.setattr(machine, "cores", lambda: 8)
    monkeypatch.setattr(session, "active_session", lambda: None)
    monkeypatch.setattr(session, "active_context", lambda spark=None: None)
    monkeypatch.setattr(session, "_requested", {"spark.master": master} if master else {})
    assert SparkEngine().driver().cores == threads


def printed_by(program, **settings):
    """What it prints in a session of its own, with ``engine`` at hand."""
    settings = {f"spark.{key.replace('_', '.')}": str(value) for key, value in settings.items()}
    start = f"""
from addcomp_spark.engine.session import configured
from addcomp_spark.engine.spark import SparkEngine
with configured({settings | {"spark.master": "local[1]"}}):
    engine = SparkEngine()
"""
    command = [sys.executable, "-c", start + textwrap.indent(textwrap.dedent(program), "    ")]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_job_leaves_no_shuffle_files(tmp_path):
    program = f"""
        import gc, pathlib, time
        gc.disable()
        files = lambda: list(pathlib.Path({str(tmp_path)!r}).rglob("shuffle_*"))
        print(engine.map_shuffle([1], lambda n: [(0, n)], 1, lambda *_: bool(files())))
        deadline = time.monotonic() + 30
        while files() and time.monotonic() < deadline:
            time.sleep(0.05)
        print(files())
    """
    assert printed_by(program, local_dir=tmp_path, cleaner_periodicGC_interval="1h") == "[True]\n[]\n"


def test_a_jvm_that_runs_out_of_memory_gets_a_remedy():
    program = """
        try:
            engine.map_shuffle([0], lambda _: [(0, bytes(600 << 20))], 1, lambda *_: 0)
        except ConnectionError as error:
            print(error)
    """
    assert "lack of memory. Raise spark.driver.memory" in printed_by(program, driver_memory="500m")


@pytest.mark.parametrize(("memory", "workers"), [("2g", 2), ("8g", 1)])
def test_a_worker_outlives_its_job_only_if_memory_allows(monkeypatch, memory, workers):
    monkeypatch.setenv("ADDCOMP_MEMORY", memory)
    program = """
        import os
        print(len({pid for _ in range(2) for pid in engine.map([1, 2], lambda _: os.getpid())}))
    """
    assert printed_by(program) == f"{workers}\n"


def test_tasks_need_no_session_and_a_later_one_shares_their_context(monkeypatch):
    monkeypatch.delenv("SPARK_HOME", raising=False)
    program = """
        import pyspark, time
        from addcomp_spark.engine.session import active_context, active_session, get_session
        done = engine.map_while_starting(range(10**6), lambda n: time.sleep(0.1) or n)
        print(done == list(range(max(1, len(done)))), engine.map_while_starting([1], abs))
        print(engine.map([0], lambda _: pyspark.__file__) == [pyspark.__file__], active_session())
        print(active_context() is get_session().sparkContext, engine.map([-1], abs))
    """
    assert printed_by(program) == "True []\nTrue None\nTrue [1]\n"

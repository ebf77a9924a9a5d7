"""Starting Spark's JVM and its context, with settings that suit this machine."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext, __version__
from pyspark.java_gateway import launch_gateway

from addcomp_spark import machine, progress
from addcomp_spark.engine.java import check_java, refuse_lack_of_memory
from addcomp_spark.engine.masters import is_local, is_submitted
from addcomp_spark.errors import InputError

_LOCAL_JAVA_OPTIONS = (
    # The JVM only moves bytes here, so its optimising compiler would cost more than it saves.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    # Spark's periodic collection then hands the heap back, for the stages that run on the driver.
    "-Xms64m",
    "-XX:-ShrinkHeapInSteps",
    "-XX:MinHeapFreeRatio=20",
    "-XX:MaxHeapFreeRatio=40",
)
_WORKERS_PATH = "spark.executorEnv.PYTHONPATH"
_DAEMON_FOLDER = Path(__file__).with_name("daemon")
_DEFAULTS = {
    "spark.app.name": "addcomp",
    "spark.ui.showConsoleProgress": "false",
    # What is shuffled is packed already.
    "spark.shuffle.compress": "false",
}


def start_context(requested: Mapping[str, str]) -> SparkContext:
    conf = start_jvm(requested)
    if is_submitted():
        return SparkContext(conf=conf)
    master = conf.get("spark.master")
    if master != requested.get("spark.master", "local[*]"):
        allowed = machine.format_size(machine.memory())
        progress.log.info("Using %s to stay within %s (see --memory)", master, allowed)
    with _start_errors():
        return SparkContext(conf=conf)


def start_jvm(requested: Mapping[str, str]) -> Any:
    """Start it unless it runs, and return the ``SparkConf`` that a context is to have."""
    if is_submitted():  # The JVM is there already, and its settings come before our defaults.
        SparkContext._ensure_initialized()
        conf = SparkConf().setAll(list(requested.items()))
        for key, value in _DEFAULTS.items():
            conf.setIfMissing(key, value)
        return conf
    master = requested.get("spark.master", "local[*]")
    settings = {**_DEFAULTS, **(_local_settings(master, requested) if is_local(master) else requested)}
    if SparkContext._gateway is None:
        check_java(int(__version__.partition(".")[0]))
        with _start_errors():
            _launch(settings)
    return SparkConf().setAll(list(settings.items()))


def stop_jvm() -> None:
    gateway: Any = SparkContext._gateway
    gateway.shutdown()
    gateway.proc.stdin.close()  # It ends when its input does.
    gateway.proc.wait()
    SparkContext._gateway = SparkContext._jvm = None


def _local_settings(master: str, requested: Mapping[str, str]) -> dict[str, str]:
    machine.require_memory(machine.MIN_BYTES_WITH_SPARK, "A job on a local Spark")
    memory = machine.memory()
    affordable = max(1, (memory - machine.GIB) // machine.BYTES_PER_TASK)
    if master == "local[*]" and affordable < machine.cores():
        master = f"local[{affordable}]"
    heap_mb = min(1024 + 128 * min(machine.cores(), affordable), max(512, memory // 4 >> 20))
    defaults = {
        "spark.driver.memory": f"{heap_mb}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.driver.defaultJavaOptions": " ".join(_LOCAL_JAVA_OPTIONS),
        # Spark would fill the small heap with the broadcasts of past jobs. Beyond this share they go to disk.
        "spark.memory.fraction": "0.2",
        "spark.cleaner.periodicGC.interval": "20s",
    }
    return {**defaults, **_daemon_settings(requested), **requested, "spark.master": master}


def _daemon_settings(requested: Mapping[str, str]) -> dict[str, str]:
    """Ours starts workers sooner. It is for the installed PySpark, with no path or settings of the user's."""
    python = os.environ.get("PYSPARK_PYTHON", requested.get("spark.pyspark.python", sys.executable))
    is_customised = os.environ.keys() & {"SPARK_HOME", "SPARK_CONF_DIR", "PYSPARK_SUBMIT_ARGS"}
    if python != sys.executable or is_customised or _WORKERS_PATH in requested:
        return {}
    return {"spark.python.daemon.module": "addcomp_daemon", _WORKERS_PATH: str(_DAEMON_FOLDER)}


def _launch(settings: Mapping[str, str]) -> None:
    # Spark's launcher looks for its own files with this Python, and hands it to the workers.
    os.environ.setdefault("PYSPARK_PYTHON", settings.get("spark.pyspark.python", sys.executable))
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
    gateway = launch_gateway(conf, popen_kwargs={"stdout": _log(), "stderr": _log()})
    SparkContext._ensure_initialized(gateway=gateway)


@cache
def _log() -> Any:
    """Where the JVM's output goes: the file that ADDCOMP_SPARK_LOG names, or one that is not kept."""
    named = os.environ.get("ADDCOMP_SPARK_LOG")
    return Path(named).open("a+b") if named else tempfile.TemporaryFile("a+b")


@contextmanager
def _start_errors() -> Iterator[None]:
    start = _log().seek(0, os.SEEK_END)
    try:
        yield
    except Exception as error:
        _log().seek(start)
        output = f"{_log().read().decode(errors='replace')}\n{error}"
        refuse_lack_of_memory(output)
        cause = re.search(r"^.*(?:Exception|Error|ERROR|Invalid)\b.*$", output, re.MULTILINE)
        raise InputError(
            f"Spark did not start: {cause[0].strip() if cause else error}. Check --master, --conf and "
            "--config. Set ADDCOMP_SPARK_LOG to a file name to keep Spark's log."
        ) from error

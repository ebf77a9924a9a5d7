"""The Spark session: the caller's own, or one sized for this machine and started only when needed."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from addcomp_spark import machine, progress
from addcomp_spark.engine.java import check_java
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# What a Python worker of the counter peaks at, with its share of the JVM's heap.
_BYTES_PER_TASK = machine.GIB
_DEFAULTS = {
    "spark.app.name": "addcomp",
    "spark.ui.showConsoleProgress": "false",
    # What is shuffled is packed already.
    "spark.shuffle.compress": "false",
}
_requested: dict[str, str] = {}


@contextmanager
def configured(settings: Mapping[str, str]) -> Iterator[None]:
    """Give these settings to a session that starts within the block, and stop it at the end."""
    was_running = _active() is not None
    _requested.update(settings)
    try:
        yield
    finally:
        _requested.clear()
        if not was_running and (spark := _active()):
            with suppress(Exception):  # After Ctrl-C the JVM may be gone; the first error is the one to tell.
                spark.stop()


def get_session(spark: SparkSession | None = None) -> SparkSession:
    """The given session, else the one that is running, else a new one."""
    spark = spark or _active()
    if spark is None:
        with progress.step("Starting Spark"):
            return _start()
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise InputError("Spark Connect sessions are not supported. Use a classic session or spark-submit.")
    return spark


def is_requested() -> bool:
    """Whether Spark is running, or a master has been named by a flag or by spark-submit."""
    return _active() is not None or "spark.master" in _requested or "PYSPARK_GATEWAY_PORT" in os.environ


def _active() -> SparkSession | None:
    if "pyspark" not in sys.modules:
        return None
    from pyspark.sql import SparkSession

    return SparkSession._instantiatedSession


def _start() -> SparkSession:
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if "PYSPARK_GATEWAY_PORT" in os.environ:
        # Under spark-submit the JVM is there already, and its settings come before our defaults.
        SparkContext._ensure_initialized()
        conf = SparkConf().setAll(list(_requested.items()))
        for key, value in _DEFAULTS.items():
            conf.setIfMissing(key, value)
        return SparkSession(SparkContext(conf=conf))

    check_java()
    master = _requested.get("spark.master", "local[*]")
    local = _local_settings(master) if re.fullmatch(r"local(\[.*\])?", master) else {}
    conf = SparkConf(loadDefaults=False).setAll(list({**_DEFAULTS, **_requested, **local}.items()))
    with _jvm_log() as log, _start_errors(log):
        if SparkContext._gateway is None:
            _launch_jvm(conf, log)
        return SparkSession(SparkContext(conf=SparkConf().setAll(conf.getAll())))


def _local_settings(master: str) -> dict[str, str]:
    memory = machine.memory()
    affordable = max(1, (memory - machine.GIB) // _BYTES_PER_TASK)
    if master == "local[*]" and affordable < machine.cores():
        master = f"local[{affordable}]"
        progress.log.info("Using %s to stay within %.1f GiB (see --memory)", master, memory / machine.GIB)
    heap_mb = min(1024 + 128 * min(machine.cores(), affordable), max(512, memory // 4 >> 20))
    defaults = {
        "spark.driver.memory": f"{heap_mb}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        # The JVM only moves bytes here, so its optimising compiler would cost more than it saves.
        "spark.driver.defaultJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    return {**defaults, **_requested, "spark.master": master}


def _launch_jvm(conf: object, log: Path) -> None:
    from pyspark import SparkContext
    from pyspark.java_gateway import launch_gateway

    # Spark's launcher looks for its own files with this Python, and hands it to the workers.
    os.environ.setdefault("PYSPARK_PYTHON", _requested.get("spark.pyspark.python", sys.executable))
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    with log.open("a") as stream:
        gateway = launch_gateway(conf, popen_kwargs={"stdout": stream, "stderr": stream})
    SparkContext._ensure_initialized(gateway=gateway)


@contextmanager
def _jvm_log() -> Iterator[Path]:
    """Where the JVM's output goes: the file that ADDCOMP_SPARK_LOG names, or one that is not kept."""
    if named := os.environ.get("ADDCOMP_SPARK_LOG"):
        yield Path(named)
    else:
        with tempfile.NamedTemporaryFile(prefix="addcomp-spark-", suffix=".log") as file:
            yield Path(file.name)


@contextmanager
def _start_errors(log: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        said = f"{log.read_text(errors='replace')}\n{error}"
        cause = re.search(r"^.*(?:Exception|Error|ERROR|Invalid)\b.*$", said, re.MULTILINE)
        raise InputError(
            f"Spark did not start: {cause[0].strip() if cause else error}. Check --master, --conf and "
            "--config. Set ADDCOMP_SPARK_LOG to a file name to keep Spark's log."
        ) from error

"""A real Spark standalone cluster on loopback, for the benchmark and the cluster tests."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import pyspark

from benchmarks.measure import kill_tree

SPARK_HOME = Path(pyspark.__file__).parent
_HOST = "127.0.0.1"
_START_SECONDS = 180


@dataclass(frozen=True)
class Cluster:
    url: str
    workers: list[psutil.Process]

    def settings(self, events: Path) -> list[str]:
        """Options for spark-submit or addcomp that use every worker and keep an event log in ``events``."""
        events.mkdir(parents=True)
        settings = {
            "spark.cores.max": len(self.workers),
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.driver.host": _HOST,
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": events.as_uri(),
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
        }
        return ["--master", self.url, *(f"--conf={key}={value}" for key, value in settings.items())]


def spark_environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    inherited = {
        key: value for key, value in os.environ.items() if not key.startswith(("PYSPARK_", "PYTHONPATH"))
    }
    own = {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": _HOST, "SPARK_SCALA_VERSION": "2.13"}
    return inherited | own | {"PYSPARK_DRIVER_PYTHON": sys.executable} | dict(extra or {})


@contextmanager
def standalone(folder: Path, workers: int) -> Iterator[Cluster]:
    """A master, and workers of one core each."""
    port = free_port()
    url = f"spark://{_HOST}:{port}"
    with ExitStack() as stack:

        def start(name: str, program: str, *arguments: object) -> psutil.Process:
            launcher = SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{program}"
            command = [*launcher, "--host", _HOST, "--webui-port", free_port(), *arguments]
            quiet = {"SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false"}
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            process = psutil.Popen(
                list(map(str, command)),
                cwd=folder,
                env=spark_environment(quiet),
                stdout=log,
                stderr=subprocess.STDOUT,
            )
            stack.callback(kill_tree, process)
            return process

        start("master", "master.Master", "--port", port)
        await_port(port)
        options = "--cores", 1, "--memory", "2g", "--work-dir"
        names = [f"worker-{number}" for number in range(workers)]
        yield Cluster(url, [start(name, "worker.Worker", *options, folder / name, url) for name in names])


def read_events(events: Path, name: str) -> list[dict[str, Any]]:
    """The events of one type, such as TaskEnd, in an event log."""
    lines = (
        line for file in events.iterdir() if file.name[0] != "." for line in file.read_text().splitlines()
    )
    return [event for event in map(json.loads, lines) if event["Event"] == f"SparkListener{name}"]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        return probe.getsockname()[1]


def await_port(port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((_HOST, port)) == 0:
                return
        time.sleep(0.2)
    raise TimeoutError(f"Nothing listens on port {port}")

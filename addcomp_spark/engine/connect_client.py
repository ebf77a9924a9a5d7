"""Reaching a Spark Connect server, and sending Python values to its workers."""

from __future__ import annotations

import hashlib
import os
import pickle
import tempfile
import weakref
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pyzstd
from pyspark import cloudpickle
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from addcomp_spark.errors import InputError

CONNECT_SECONDS = 30
# A plan is one message, which the server limits to 128 MiB by default, and it holds up to three such values.
_MAX_JOB_BYTES = 40 << 20
# A value that serves many queries would otherwise be sent with each of them.
_MAX_REUSED_BYTES = 1 << 20
_uploaded: weakref.WeakKeyDictionary[Any, set[str]] = weakref.WeakKeyDictionary()


def connect(url: str, settings: Mapping[str, str]) -> SparkSession:
    _await_server(url)
    spark = SparkSession.builder.remote(url).getOrCreate()
    for key, value in settings.items():
        try:
            if key != "spark.remote":
                spark.conf.set(key, value)
        except PySparkException as error:
            raise InputError(f"The Spark Connect server does not let a client set {key}.") from error
    return spark


def _await_server(url: str) -> None:
    """Left to itself, a session would keep trying for ten minutes."""
    try:
        import grpc
        from pyspark.sql.connect import client
    except ImportError as error:
        raise InputError(f'Spark Connect needs `pip install "pyspark[connect]"`: {error}') from error
    builder: Any = getattr(client, "DefaultChannelBuilder", client.ChannelBuilder)  # Its name in Spark 3.5.
    address = url.partition(";")[0]  # A token may follow.
    try:
        with builder(url).toChannel() as channel:
            grpc.channel_ready_future(channel).result(CONNECT_SECONDS)
    except ValueError:
        raise InputError(f"{address} is not a URL of Spark Connect, such as sc://HOST:15002.") from None
    except grpc.FutureTimeoutError:
        raise InputError(f"No Spark Connect server answers at {address}. Check --remote.") from None


class Broadcast:
    """A value for the tasks. Spark Connect has no broadcast variables of its own.

    It travels inside the plan, and is gone when the job ends. One that is too large is uploaded as an
    artifact. No call removes those, so it stays on the server until the session ends.
    """

    def __init__(self, spark: Any, value: object, *, is_reused: bool = True) -> None:
        data = pyzstd.compress(cloudpickle.dumps(value), 1)
        limit = _MAX_REUSED_BYTES if is_reused else _MAX_JOB_BYTES
        self._source = data if len(data) <= limit else _upload(spark, data)

    @cached_property
    def value(self) -> Any:
        """In a task."""
        from pyspark import SparkFiles

        source = self._source
        data = source if isinstance(source, bytes) else Path(SparkFiles.get(source)).read_bytes()
        return pickle.loads(pyzstd.decompress(data))


def _upload(spark: Any, data: bytes) -> str:
    name = f"addcomp-{hashlib.sha256(data).hexdigest()}.pickle.zst"
    if name not in _uploaded.setdefault(spark, set()):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, name)
            Path(path).write_bytes(data)
            spark.addArtifacts(path, file=True)
        _uploaded[spark].add(name)
    return name

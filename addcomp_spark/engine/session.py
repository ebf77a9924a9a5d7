"""Which Spark session to use: the caller's own, or one that is started only when it is needed.

The tasks of a classic Spark need only its context, which starts in half the time of a session with its SQL.
"""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from addcomp_spark import progress
from addcomp_spark.engine.masters import is_submitted
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_requested: dict[str, str] = {}


@contextmanager
def configured(settings: Mapping[str, str]) -> Iterator[None]:
    """Give these settings to a session that starts within the block, and stop it at the end."""
    was_running = bool(active_session() or active_context())
    with _requesting(settings):
        try:
            # YARN fails an application whose driver does not soon start a session, needed or not.
            if is_submitted() and _jvm_settings().get("spark.submit.deployMode") == "cluster":
                get_context()
            yield
        finally:
            if not was_running and (spark := active_session() or active_context()):
                # After Ctrl-C the JVM may be gone; the first error is the one to report.
                with suppress(Exception):
                    spark.stop()


@contextmanager
def provisional(settings: Mapping[str, str]) -> Iterator[None]:
    """For reading the file that holds the other settings. A JVM that starts within the block ends with it."""
    had_jvm = is_submitted() or _has_jvm()
    with _requesting(settings):
        try:
            yield
        finally:
            if _has_jvm() and not had_jvm:
                from addcomp_spark.engine.launch import stop_jvm

                stop_jvm()


def get_session(spark: SparkSession | None = None) -> SparkSession:
    """The given session, else the one that is running, else a new one."""
    if spark := spark or active_session():
        return spark
    if url := _remote_url():
        from addcomp_spark.engine.connect_client import connect

        with progress.step("Connecting to Spark"):
            return connect(url, _requested)
    from pyspark.sql import SparkSession

    return SparkSession(get_context())


def get_context(spark: SparkSession | None = None) -> SparkContext:
    """That of the given classic session, else the one that is running, else a new one."""
    if context := active_context(spark):
        return context
    with progress.step("Starting Spark"):
        from addcomp_spark.engine.launch import start_context

        return start_context(_requested)


def hadoop_configuration(spark: SparkSession | None = None) -> Any:
    """What Spark's own readers would use. With no session it takes a JVM, but nothing of the cluster."""
    if spark := spark or active_session():
        return spark._jsparkSession.sessionState().newHadoopConf()
    settings = _jvm_settings()
    jvm: Any = sys.modules["pyspark"].SparkContext._jvm
    return jvm.org.apache.spark.deploy.SparkHadoopUtil.get().newConfiguration(settings._jconf)


def uses_connect(spark: SparkSession | None = None) -> bool:
    """Whether the session is, or will be, a client of Spark Connect."""
    if spark := spark or active_session():
        return type(spark).__module__.startswith("pyspark.sql.connect")
    return _remote_url() is not None


def master_url(spark: SparkSession | None = None) -> str:
    """That of a classic session. None is started."""
    context = active_context(spark)
    # The session's own settings take a second to load.
    return (context.master if context else setting("spark.master")) or "local[*]"


def setting(key: str, spark: SparkSession | None = None) -> str | None:
    """What the session has, or will have. None is started."""
    if spark := spark or active_session():
        return spark.conf.get(key, None)
    if context := active_context():
        return context.getConf().get(key, None)
    return (_jvm_settings() if is_submitted() else _requested).get(key)


@contextmanager
def _requesting(settings: Mapping[str, str]) -> Iterator[None]:
    if "spark.master" in settings and "spark.remote" in settings:
        raise InputError("Both a master and a Spark Connect server are named. Give --master or --remote.")
    outer = dict(_requested)
    _requested.update(settings)
    # Spark's launcher would refuse to choose between the two.
    overruled = os.environ.pop("SPARK_REMOTE", None) if "spark.master" in settings else None
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # We use none.
            yield
    finally:
        _requested.clear()
        _requested.update(outer)
        if overruled is not None:
            os.environ["SPARK_REMOTE"] = overruled


def _remote_url() -> str | None:
    return _requested.get("spark.remote") or os.environ.get("SPARK_REMOTE") or None


def active_session() -> SparkSession | None:
    if (connect := sys.modules.get("pyspark.sql.connect.session")) is not None:
        spark = connect.SparkSession.getActiveSession() or connect.SparkSession._default_session
        if spark is not None and not spark.is_stopped:
            return spark
    classic = sys.modules.get("pyspark.sql.session")
    return classic.SparkSession._instantiatedSession if classic else None


def active_context(spark: SparkSession | None = None) -> SparkContext | None:
    """That of the given classic session, else the one that is running."""
    return spark.sparkContext if spark else getattr(_context_class(), "_active_spark_context", None)


def _has_jvm() -> bool:
    return getattr(_context_class(), "_gateway", None) is not None


def _context_class() -> Any:
    """None until PySpark is imported, which is slow."""
    return getattr(sys.modules.get("pyspark"), "SparkContext", None)


def _jvm_settings() -> Any:
    from addcomp_spark.engine.launch import start_jvm

    return start_jvm(_requested)

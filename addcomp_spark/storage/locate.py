"""From the path that a user gives to the file system that holds it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from addcomp_spark.engine.session import hadoop_configuration, uses_connect
from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import LocalLocation, Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

PathLike = str | os.PathLike[str] | Location
# The ``spark=`` of a public function. PySpark is slow to import, and a local query does without it.
Session: TypeAlias = "SparkSession | None"


def is_remote(path: PathLike) -> bool:
    text = str(path) if isinstance(path, Location) else os.fspath(path)
    # A scheme has two letters or more, and a Windows drive has one.
    return re.match(r"(?!file:)[a-zA-Z][a-zA-Z0-9+.-]+:/", text) is not None


def locate(path: PathLike, spark: Session = None) -> Location:
    """A path without a scheme is local. Others go through Hadoop, or with Spark Connect through PyArrow."""
    if isinstance(path, Location):
        return path
    text = os.fspath(path)
    if not text:
        raise InputError("A path is empty. Name a file or a folder.")
    if is_remote(text):
        return _locate_remote(text, spark)
    if text.startswith("file:/"):
        from urllib.request import url2pathname  # It is slow to import, and seldom needed.

        text = url2pathname(re.sub(r"^file:(//(localhost)?)?", "", text))
    return LocalLocation(Path(os.path.abspath(os.path.expanduser(text))))


def _locate_remote(text: str, spark: Session) -> Location:
    if uses_connect(spark):
        from addcomp_spark.storage.arrow import ArrowLocation

        return ArrowLocation.resolve(text)
    from addcomp_spark.storage.hadoop import HadoopLocation

    return HadoopLocation.resolve(text, hadoop_configuration(spark))

"""From the path that a user gives to the file system that holds it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import LocalLocation, Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

PathLike = str | os.PathLike[str] | Location


def is_remote(path: PathLike) -> bool:
    return bool(
        re.match(
            r"(?!file:)[a-zA-Z][a-zA-Z0-9+.-]+:/",
            str(path) if isinstance(path, Location) else os.fspath(path),
        )
    )


def locate(path: PathLike, spark: SparkSession | None = None) -> Location:
    """A path without a scheme is local. Any scheme but ``file:`` is left to Hadoop, which needs a JVM."""
    if isinstance(path, Location):
        return path
    text = os.fspath(path)
    if not text:
        raise InputError("A path is empty. Name a file or a folder.")
    if is_remote(text):
        from addcomp_spark.engine.session import get_session
        from addcomp_spark.storage.hadoop import HadoopLocation

        return HadoopLocation.resolve(text, get_session(spark))
    if text.startswith("file:/"):
        text = unquote(re.sub(r"^file:(//(localhost)?)?", "", text))
    return LocalLocation(Path(os.path.abspath(os.path.expanduser(text))))

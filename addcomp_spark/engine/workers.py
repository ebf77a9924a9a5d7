"""Making sure, before any work, that the Python workers can run this package."""

from __future__ import annotations

import atexit
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING

from addcomp_spark import __version__
from addcomp_spark.engine.archive import PACKAGE, write_archive
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_NEEDED = (
    "mwparserfromhell",
    "numba",
    "numpy",
    "psutil",
    "pyarrow",
    "regex",
    "scipy",
    "sentencex",
    "simplemma",
    "zstandard",
)
_REMEDY = (
    "Point spark.pyspark.python at a Python that has addcomp-spark installed, or ship an environment made "
    "by scripts/package-for-cluster (docs/clusters.md)."
)
_prepared: weakref.WeakSet[SparkContext] = weakref.WeakSet()


def prepare_workers(spark: SparkSession) -> None:
    """Check the workers' Python and libraries, and send them the package if they lack it."""
    context = spark.sparkContext
    if context in _prepared:
        return
    if re.fullmatch(r"local(\[.*\])?", context.master or "") and "PYSPARK_PYTHON" not in os.environ:
        context.pythonExec = sys.executable  # Spark's default is whichever python3 comes first on PATH.
    version, missing = _ask_a_worker(context)
    if missing:
        raise InputError(f"The workers' Python ({context.pythonExec}) lacks {', '.join(missing)}. {_REMEDY}")
    if version is None:
        context.addPyFile(_zipped_package())
    elif version != __version__:
        raise InputError(f"The workers have addcomp-spark {version} and the driver {__version__}. {_REMEDY}")
    _prepared.add(context)


def _ask_a_worker(context: SparkContext) -> tuple[str | None, list[str]]:
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PythonException

    try:
        return context.parallelize([0], 1).map(_probe(PACKAGE, _NEEDED)).collect()[0]
    except (Py4JJavaError, PythonException) as error:
        text, python = str(error), context.pythonExec
        if "PYTHON_VERSION_MISMATCH" in text:
            problem = f"The workers' Python ({python}) is not version {context.pythonVer}, as the driver's is"
        elif "Cannot run program" in text:
            problem = f"The workers cannot start their Python ({python})"
        else:
            causes = re.findall(r"^.*(?:Exception|Error): .*$", text, re.MULTILINE)
            problem = f"The workers could not run a first task with {python}: {(causes or [text])[-1]}"
        raise InputError(f"{problem}. {_REMEDY}") from error


def _probe(package: str, needed: tuple[str, ...]) -> Callable[[int], tuple[str | None, list[str]]]:
    # A nested function is pickled whole, so it runs where this module cannot be imported.
    def probe(_: int) -> tuple[str | None, list[str]]:
        from importlib import import_module, util

        version = import_module(package).__version__ if util.find_spec(package) else None
        return version, [name for name in needed if not util.find_spec(name)]

    return probe


def _zipped_package() -> str:
    folder = tempfile.mkdtemp(prefix="addcomp-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, f"{PACKAGE}.zip")
    write_archive(path)
    return path

"""Making sure, before any work, that the Python workers can run this package."""

from __future__ import annotations

import atexit
import json
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from addcomp_spark import __version__
from addcomp_spark.engine.archive import PACKAGE, write_archive
from addcomp_spark.engine.classic import described
from addcomp_spark.engine.masters import is_local
from addcomp_spark.engine.session import get_context, get_session, uses_connect
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_NEEDED = (
    "Stemmer",
    "charset_normalizer",
    "indexed_bzip2",
    "langcodes",
    "loky",
    "lxml",
    "markdown_it",
    "mdit_py_plugins",
    "mwparserfromhell",
    "numba",
    "numpy",
    "psutil",
    "pyarrow",
    "pyzstd",
    "regex",
    "scipy",
    "sentencex",
    "simplemma",
    "threadpoolctl",
    "xxhash",
    "xz",
)
_REMEDY = (
    "Point spark.pyspark.python at a Python that has addcomp-spark installed, or ship an environment made "
    "by scripts/package-for-cluster (docs/clusters.md)."
)
_prepared: weakref.WeakSet[Any] = weakref.WeakSet()


def prepare_workers(spark: SparkSession | None) -> None:
    """Check the workers' Python and libraries, and send them the package if they lack it."""
    is_connect = uses_connect(spark)
    owner: Any = get_session(spark) if is_connect else get_context(spark)
    if owner in _prepared:
        return
    with _first_task_errors("the server's choice" if is_connect else _choose_python(owner)):
        python, version, missing = json.loads(_ask_connect(owner) if is_connect else _ask_classic(owner))
    if missing:
        raise InputError(f"The workers' Python ({python}) lacks {', '.join(missing)}. {_REMEDY}")
    if version is None and is_connect:
        owner.addArtifacts(_zipped_package(), pyfile=True)
    elif version is None:
        owner.addPyFile(_zipped_package())
    elif version != __version__:
        raise InputError(f"The workers have addcomp-spark {version} and the driver {__version__}. {_REMEDY}")
    _prepared.add(owner)


def _choose_python(context: SparkContext) -> str:
    if is_local(context.master or "") and "PYSPARK_PYTHON" not in os.environ:
        context.pythonExec = sys.executable  # Spark's default is whichever python3 comes first on PATH.
    return context.pythonExec


def _ask_classic(context: SparkContext) -> str:
    with described(context, "addcomp: Checking the workers' Python"):
        return context.parallelize([0], 1).map(_probe(PACKAGE, _NEEDED)).collect()[0]


def _ask_connect(spark: SparkSession) -> str:
    from pyspark.sql.functions import udf

    probe: Any = udf(_probe(PACKAGE, _NEEDED), "string", useArrow=False)
    return spark.range(0, 1, 1, 1).select(probe("id")).collect()[0][0]


@contextmanager
def _first_task_errors(python: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        text = str(error)
        if re.search(r"Job \d+ cancelled|OPERATION_CANCELED", text):
            raise
        if "PYTHON_VERSION_MISMATCH" in text:
            own = f"{sys.version_info.major}.{sys.version_info.minor}"
            problem = f"The workers' Python ({python}) is not version {own}, as the driver's is"
        elif "Cannot run program" in text:
            problem = f"The workers cannot start their Python ({python})"
        else:
            causes = re.findall(r"^.*(?:Exception|Error): .*$", text, re.MULTILINE)
            problem = f"The workers' Python ({python}) could not run a first task: {(causes or [text])[-1]}"
        raise InputError(f"{problem}. {_REMEDY}") from error


def _probe(package: str, needed: tuple[str, ...]) -> Callable[[int], str]:
    # A nested function is pickled whole, so it runs where this module cannot be imported.
    def probe(_: int) -> str:
        version = import_module(package).__version__ if find_spec(package) else None
        return json.dumps([sys.executable, version, [name for name in needed if not find_spec(name)]])

    return probe


def _zipped_package() -> str:
    folder = tempfile.mkdtemp(prefix="addcomp-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, f"{PACKAGE}.zip")
    write_archive(path)
    return path

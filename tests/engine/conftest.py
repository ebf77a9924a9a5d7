import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from addcomp_spark.engine.archive import write_archive

# scripts/test-clusters installs the servers and runs these.
collect_ignore = [] if "ADDCOMP_SERVERS" in os.environ else ["servers"]


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """A Python with the dependencies, and without this package."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "addcomp" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    python = folder / "bin/python"
    attempt = subprocess.run([python, "-Ic", "import numba, addcomp_spark"], capture_output=True)
    assert b"No module named 'addcomp_spark'" in attempt.stderr
    return python


@pytest.fixture(scope="session")
def zipped_package(tmp_path_factory):
    path = tmp_path_factory.mktemp("zipped") / "addcomp_spark.zip"
    write_archive(str(path))
    return path

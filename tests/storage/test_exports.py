"""An export leaves the old file or folder or the new one, and nothing else."""

import subprocess
import sys

import pytest

from addcomp_spark.storage import exports
from addcomp_spark.storage.exports import check_destination, replace_folder
from addcomp_spark.storage.locate import locate

KILLED_WHILE_WRITING = """
import os, sys
from addcomp_spark.storage.exports import replace_folder
from addcomp_spark.storage.locate import locate
os.fsync = lambda _: os._exit(9)
if sys.argv[2] == "file":
    locate(sys.argv[1] + "/a").write_bytes(b"new")
replace_folder(locate(sys.argv[1]), {"a": b"new", "b/c": b"new"})
"""


def held(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def folder(tmp_path):
    replace_folder(locate(tmp_path / "out"), {"a": b"old", "b/c": b"old"})
    return tmp_path / "out"


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_folder_is_replaced_and_keeps_the_users_own_files(folder, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(exports, "exchange", lambda *_: False)
    (folder / "b/notes").write_text("mine")
    replace_folder(locate(folder), {"a": b"new", "b/c": b"new"})
    assert held(folder.parent) == {"out/a": "new", "out/b/c": "new", "out/b/notes": "mine"}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has files without a name")
@pytest.mark.parametrize("what", ["file", "folder"])
def test_a_kill_leaves_the_old_export_and_no_litter(folder, what):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, folder, what]).returncode == 9
    assert held(folder.parent) == {"out/a": "old", "out/b/c": "old"}


def test_the_next_export_clears_a_draft_that_was_left(folder):
    file = locate(folder / "a")
    file.draft().write_bytes(b"half")
    check_destination(file, None, overwrite=True)
    assert held(folder) == {"a": "old", "b/c": "old"}

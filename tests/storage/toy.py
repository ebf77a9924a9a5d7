"""Runs whose stages hold one number each, and ways to harm them."""

import errno
from contextlib import contextmanager, suppress

import pyarrow as pa
import pytest

from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import LocalLocation
from addcomp_spark.storage.store import RunStore, Stage


def ensure(root, name, value, needs=(), overwrite=False, file="part.parquet", stats=None, **described):
    def build(folder):
        write_table(folder / file, pa.table({"value": [value]}))
        return stats or {}

    with RunStore.creating(root) as store:
        store.ensure(Stage(name, name, {"the_value": value}, needs, **described), build, overwrite=overwrite)


def values(root):
    store = RunStore.open(root)
    return {name: store.table(name)["value"][0].as_py() for name in store.manifest.stages}


def contents(root):
    """The files in folders, which leaves out the manifest and the lock."""
    return sorted(str(file.relative_to(root)) for file in root.glob("*/**/*") if file.is_file())


def identities(root):
    """A file that is written again gets another, even with the same bytes."""
    return {path: ((root / path).stat().st_ino, (root / path).stat().st_mtime_ns) for path in contents(root)}


def flip(file, place=None):
    data = bytearray(file.read_bytes())
    place = len(data) // 2 if place is None else place
    data[place] ^= 1 << place % 8
    file.write_bytes(data)


def truncate(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def delete(file):
    file.unlink()


@contextmanager
def failing_after(allowed, failure):
    """All file operations fail after so many, as after a crash. Yields the list of those tried."""
    calls = []

    def failing(original):
        def call(*arguments):
            calls.append(original)
            if len(calls) > allowed:
                raise failure
            return original(*arguments)

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(type(failure)):
        for name in ("create", "move_to", "delete"):
            patch.setattr(LocalLocation, name, failing(getattr(LocalLocation, name)))
        yield calls


@contextmanager
def read_only():
    """Permissions would not do, since they do not bind root."""

    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("filelock.FileLock.acquire", refuse)
        for name in ("create", "move_to", "delete"):
            patch.setattr(LocalLocation, name, refuse)
        yield

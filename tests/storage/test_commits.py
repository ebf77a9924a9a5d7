"""A commit that is cut short at any file operation leaves the old run or the new one."""

import errno
import shutil

import pyarrow as pa
import pytest

from addcomp_spark import open_run
from addcomp_spark.errors import ReplacedError
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import LocalLocation
from addcomp_spark.storage.store import RunStore, Stage
from tests.storage.toy import contents, ensure, failing_after, read_only, values

OLD = {"first": 1, "second": 2, "apart": 3}


def put(store, name, value, needs=()):
    def build(folder):
        write_table(folder / "part.parquet", pa.table({"value": [value]}))
        write_table(folder / "rest.parquet", pa.table({"value": [value]}))
        return {}

    store.ensure(Stage(name, name, {"the_value": value}, needs), build, overwrite=True)


def overwrite(root):
    put(RunStore.open(root), "first", 9)


def add(root):
    put(RunStore.open(root), "third", 9)


def renew_both(root):
    store = RunStore.open(root)
    with store.transaction():
        put(store, "first", 9)
        put(store, "second", store.table("first")["value"][0].as_py() + 1, ["first"])


@pytest.fixture(params=["disk", "object store"])
def file_system(request, monkeypatch):
    if request.param == "disk":
        return

    def copy_and_delete(source, destination):
        if source.path.is_file():
            destination.parent.make_folder()
            shutil.copy(source.path, destination.path)
        for file in list(source.files()) if source.path.is_dir() else []:
            file.location.move_to(destination / file.location.relative_to(source))
        source.delete()

    monkeypatch.setattr(LocalLocation, "is_object_store", True)
    monkeypatch.setattr(LocalLocation, "move_to", copy_and_delete)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize(
    "change, new",
    [
        (overwrite, {"first": 9, "apart": 3}),
        (add, OLD | {"third": 9}),
        (renew_both, {"first": 9, "second": 10, "apart": 3}),
    ],
)
def test_a_kill_at_any_step_leaves_the_old_or_the_new(root, tmp_path, file_system, failure, change, new):
    seen = []
    for allowed in range(100):
        copy = shutil.copytree(root, tmp_path / str(allowed))
        with failing_after(allowed, failure) as calls:
            change(copy)
        with read_only():
            seen.append(values(copy))
            assert open_run(copy).info(verify=True)["faults"] == []
        ensure(copy, "next", 0)
        assert values(copy) == seen[-1] | {"next": 0}
        assert contents(copy) == sorted(RunStore.open(copy).manifest.checksums())
        if len(calls) <= allowed:
            break
    assert seen == [OLD] * seen.count(OLD) + [new] * seen.count(new)
    assert min(seen.count(OLD), seen.count(new)) > 0


def test_others_see_the_old_run_until_a_transaction_ends(root):
    store = RunStore.open(root)
    with store.transaction():
        put(store, "first", 9)
        assert values(root) == OLD
    assert values(root) == {"first": 9, "apart": 3}


def test_a_reader_that_a_commit_overtakes_is_not_told_of_damage(root):
    reader = RunStore.open(root)
    overwrite(root)
    with pytest.raises(ReplacedError, match="has just replaced"):
        reader.table("first")

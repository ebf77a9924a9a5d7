import shutil

import pytest

from addcomp_spark import InputError, open_run
from addcomp_spark.storage import checksums
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import contents, delete, ensure, failing_after, flip, identities, truncate, values

WHOLE = {"first": 1, "second": 2, "apart": 3}


def delete_folder(file):
    shutil.rmtree(file.parent)


@pytest.mark.parametrize("harm", [delete, truncate, flip, delete_folder])
def test_repeating_a_stage_repairs_it_and_touches_no_other(root, harm):
    before = identities(root)
    harm(root / "first/part.parquet")
    assert [fault["file"] for fault in open_run(root).info(verify=True)["faults"]] == ["first/part.parquet"]
    ensure(root, "first", 1)
    assert list(values(root).items()) == list(WHOLE.items())
    assert [path for path, now in identities(root).items() if now != before[path]] == ["first/part.parquet"]


def test_a_repair_in_other_files_keeps_those_that_another_stage_has_added(root):
    ensure(root, "more", 4, needs=["first"], file="first/added.parquet", adds_files=True)
    flip(root / "first/part.parquet")
    ensure(root, "first", 1, file="other.parquet")
    assert RunStore.open(root).table("first")["value"].to_pylist() == [1, 4]
    assert sorted(file.name for file in (root / "first").iterdir()) == ["added.parquet", "other.parquet"]
    delete(root / "first/added.parquet")
    ensure(root, "more", 4, needs=["first"], file="first/added.parquet", adds_files=True)
    assert RunStore.open(root).table("first")["value"].to_pylist() == [1, 4]


def test_a_repair_that_is_cut_short_at_any_write_resumes(root, tmp_path):
    flip(root / "first/part.parquet")
    for allowed in range(100):
        copy = shutil.copytree(root, tmp_path / str(allowed))
        with failing_after(allowed, KeyboardInterrupt()) as calls:
            ensure(copy, "first", 1, file="other.parquet")
        ensure(copy, "first", 1, file="other.parquet")
        assert values(copy) == WHOLE
        assert contents(copy) == ["apart/part.parquet", "first/other.parquet", "second/part.parquet"]
        if len(calls) <= allowed:
            break
    assert 5 < allowed < 99


def test_a_repair_with_another_result_clears_nothing_unasked(root):
    flip(root / "first/part.parquet")
    with pytest.raises(InputError, match=r"another result: rows was None and is now 5.*\(second\)"):
        ensure(root, "first", 1, stats={"rows": 5}, invariants=["rows"])
    assert RunStore.open(root).has("second")
    ensure(root, "first", 1, stats={"rows": 5}, invariants=["rows"], overwrite=True)
    assert values(root) == {"first": 1, "apart": 3}


def test_a_large_stage_is_not_read_to_see_that_it_is_done(root, monkeypatch):
    monkeypatch.setattr(checksums.HASHING, "local_limit", 0)
    monkeypatch.setattr(checksums, "_checksum", pytest.fail)
    ensure(root, "first", 1)


def test_info_tells_of_faults_and_verify_fails_on_them(root, addcomp):
    assert "3 files match their checksums" in addcomp("info", root, "--verify").out
    flip(root / "apart/part.parquet")
    delete(root / "second/part.parquet")
    assert [stage["state"] for stage in open_run(root).info()["stages"]] == [
        "complete",
        "damaged",
        "complete",
    ]
    assert "second/part.parquet" in addcomp("info", root).out
    message = addcomp("info", root, "--verify", status=2).err
    assert "second/part.parquet is missing; apart/part.parquet is damaged" in message

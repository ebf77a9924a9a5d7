import signal
import subprocess
import sys

import pyarrow as pa
import pytest

from addcomp_spark import InputError, open_run
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.location import LocalLocation
from addcomp_spark.storage.store import RunStore, Stage
from tests.storage.toy import contents, ensure, read_only, values


def test_changed_settings_are_named_and_nothing_is_touched(root):
    with pytest.raises(InputError, match=r"the-value was 1 and is now 9\. Pass --overwrite.*\(second\)"):
        ensure(root, "first", 9)
    assert values(root) == {"first": 1, "second": 2, "apart": 3}


def test_overwriting_clears_what_depended_on_the_old_result(root):
    ensure(root, "first", 9, overwrite=True)
    assert values(root) == {"first": 9, "apart": 3}
    assert not (root / "second").exists()


def test_a_second_writer_is_refused_and_a_killed_one_leaves_no_lock(root):
    holder = (
        "import sys; from addcomp_spark.storage.store import RunStore, Stage\n"
        "RunStore.open(sys.argv[1]).ensure(Stage('slow', ''), lambda _: (print(flush=True), input()))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", holder, root], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="Another command is writing"):
            ensure(root, "slow", 4)
        other.send_signal(signal.SIGKILL)
    assert open_run(root).info()["stages"][-1].items() >= {"stage": "slow", "state": "unfinished"}.items()
    ensure(root, "slow", 4)
    assert values(root)["slow"] == 4


@pytest.mark.parametrize("name, text", [("thesis.tex", "mine"), ("manifest.json", '{"format_version": 1}')])
def test_a_folder_that_is_not_a_run_is_left_alone(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="is not a run"):
        ensure(tmp_path, "first", 1, overwrite=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, text)]


@pytest.mark.parametrize(
    "name, cause", [("gone", "does not exist"), (".", "has no manifest.json"), ("a.addcomp", "is a file")]
)
def test_what_is_not_a_run_is_told_apart(tmp_path, name, cause):
    (tmp_path / "a.addcomp").write_text("a model")
    with pytest.raises(InputError, match=f"is not a run: it {cause}"):
        open_run(tmp_path / name)


def test_only_the_accepted_attempt_of_a_task_is_kept(tmp_path):
    folder = TaskFolder(locate(tmp_path / "table"))
    lost, accepted, late = (folder.new_file() for _ in range(3))
    lost.write_bytes(b"lost")
    accepted.write_bytes(b"accepted")
    folder.commit([(accepted.name, "part")])
    with pytest.raises(FileNotFoundError):
        late.write_bytes(b"late")
    assert contents(tmp_path) == ["table/part"]
    assert (tmp_path / "table/part").read_bytes() == b"accepted"


def test_the_report_goes_only_with_a_stage_that_outdates_it(root):
    (root / "report.html").write_text("page")
    ensure(root, "second", 9, needs=["first"], overwrite=True)
    assert (root / "report.html").exists()
    ensure(root, "first", 9, overwrite=True, outdates=["report.html"])
    assert not (root / "report.html").exists()


def test_a_setting_that_is_newer_than_a_record_counts_as_unset(root):
    assert RunStore.open(root).is_current(Stage("first", "", {"the_value": 1, "colour": None}))
    with pytest.raises(InputError, match="colour is new"):
        RunStore.open(root).is_current(Stage("first", "", {"the_value": 1, "colour": "blue"}))


def test_a_read_only_run_refuses_only_what_would_write(root):
    with read_only():
        ensure(root, "first", 1)
        with pytest.raises(InputError, match="is read-only"):
            ensure(root, "new", 4)


def test_queries_need_no_module_that_windows_lacks(root):
    script = "import sys; sys.modules['fcntl'] = None; from addcomp_spark.cli.main import main; "
    subprocess.run([sys.executable, "-c", script + "sys.exit(main(sys.argv[1:]))", "info", root], check=True)


def test_on_an_object_store_a_new_stage_is_built_in_place_and_a_failed_one_is_cleared(root, monkeypatch):
    def fail(folder):
        write_table(folder / "part.parquet", pa.table({"value": [0]}))
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalLocation, "is_object_store", True)
    monkeypatch.setattr(LocalLocation, "move_to", pytest.fail)
    with pytest.raises(KeyboardInterrupt):
        RunStore.open(root).ensure(Stage("failed", ""), fail)
    ensure(root, "new", 4)
    assert values(root) == {"first": 1, "second": 2, "apart": 3, "new": 4}
    assert not (root / "failed").exists()

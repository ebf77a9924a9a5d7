"""Runs on a file system that only Hadoop can resolve."""

import json
import socket
import sys
import uuid

import pytest

from addcomp_spark import InputError, open_run
from addcomp_spark.storage import lock
from addcomp_spark.storage.locate import locate
from tests.support import MIN_COUNT, assert_same_tables, write_corpus


@pytest.fixture
def mount(spark, tmp_path):
    """The viewfs URI of ``tmp_path``."""
    name = f"test{uuid.uuid4().hex}"
    # As a notebook gives its credentials.
    spark.conf.set(f"fs.viewfs.mounttable.{name}.link./data", tmp_path.as_uri())
    return f"viewfs://{name}/data"


def test_corpus_and_run_on_viewfs(addcomp, mount, tmp_path, documents, shared_run):
    write_corpus(tmp_path / "corpus.txt", documents)
    command = (
        "run",
        f"{mount}/corp*.txt",
        "--out",
        f"{mount}/run",
        "--format",
        "tokens",
        "--min-count",
        MIN_COUNT,
    )
    addcomp(*command)
    assert_same_tables(tmp_path / "run", shared_run)
    assert "white house" in (tmp_path / "run/report.html").read_text()
    assert open_run(f"{mount}/run").bias("hot dog") == open_run(shared_run).bias("hot dog")
    # Hadoop's local file system keeps a checksum beside each file.
    checksums = {file.with_name(f".{file.name}.crc") for file in tmp_path.rglob("*")}
    hidden = {file for file in tmp_path.rglob("*") if file.name.startswith((".", "_work", "_attempts"))}
    assert hidden <= checksums


def test_a_scheme_with_no_file_context_replaces_a_file(spark, mount, tmp_path):
    spark.conf.set("fs.AbstractFileSystem.viewfs.impl", "")
    try:
        for data in (b"old", b"new"):
            locate(f"{mount}/file").write_bytes(data)
    finally:
        spark.conf.unset("fs.AbstractFileSystem.viewfs.impl")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_an_unknown_scheme_gets_a_remedy(spark):
    with pytest.raises(InputError, match="Hadoop cannot reach"):
        open_run("nosuchfs:/run")


def test_a_live_lease_keeps_others_out(mount, monkeypatch):
    monkeypatch.setattr(lock, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(lock, "MISSED_HEARTBEATS", 600)
    with lock.lock_run(locate(mount)), pytest.raises(InputError, match="Another command"):  # noqa: SIM117
        with lock.lock_run(locate(mount)):
            pass


def test_of_two_that_claim_a_free_lease_at_once_only_one_wins(tmp_path):
    first, second = (lock._Lease(locate(tmp_path), 1) for _ in range(2))
    first.acquire()
    with pytest.raises(InputError, match="Another command"):
        second.acquire()
    first.confirm()


def test_a_holder_in_a_container_with_this_host_name_is_not_taken_for_dead(tmp_path, monkeypatch):
    lease, beats = lock._Lease(locate(tmp_path), 1), iter(range(9))
    holder = {"host": socket.gethostname(), "pid": 2**22 + 1, "held": True}
    monkeypatch.setattr(lock, "HEARTBEAT_SECONDS", 0)
    monkeypatch.setattr(lease, "_holder", lambda: holder | {"time": next(beats)})
    assert lease.is_held() == (sys.platform == "linux")


def test_a_silent_holder_is_replaced_and_learns_of_it(mount, tmp_path, monkeypatch):
    with lock.lock_run(locate(mount)) as stalled:
        pass
    state = {"host": "elsewhere", "pid": 1, "time": 0, "held": True}
    (tmp_path / "_lock/1.state").write_text(json.dumps(state))
    monkeypatch.setattr(lock, "HEARTBEAT_SECONDS", 0.05)
    with lock.lock_run(locate(mount)) as successor:
        successor.confirm()
        with pytest.raises(InputError, match="Another command"):
            stalled.confirm()

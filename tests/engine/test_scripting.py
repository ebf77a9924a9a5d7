"""What a script that starts the program relies on."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

from addcomp_spark import open_run
from addcomp_spark.cli.main import main
from addcomp_spark.storage.store import RunStore
from tests.support import assert_same_tables, write_corpus

ROOT = Path(__file__).parents[2]


def test_under_spark_submit_errors_stay_out_of_standard_output(tmp_path):
    command = [Path(pyspark.__file__).parent / "bin/spark-submit", ROOT / "jobs/addcomp.py", "info", tmp_path]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "is not a run" in done.stderr


def test_a_named_master_comes_before_spark_remote():
    program = (
        "from addcomp_spark.engine.session import configured, get_session\n"
        "with configured({'spark.master': 'local[1]'}): print(get_session().sparkContext.master)"
    )
    environment = os.environ | {"SPARK_REMOTE": "sc://localhost:1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"local[1]\n"


def run_job(name, monkeypatch, *arguments):
    """The exit status of a program in jobs/, in this process."""
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(ROOT / "jobs" / name), run_name="__main__")
    return ended.value.code


def test_the_jobs_do_what_the_commands_do(addcomp, documents, tmp_path, monkeypatch):
    corpus, result = write_corpus(tmp_path / "corpus.txt", documents[:60]), tmp_path / "results/job.json"
    (tmp_path / "phrases.txt").write_text("house white\n")
    by_job, by_command = tmp_path / "job", tmp_path / "command"
    options = [corpus, "--format=tokens", "--min-count=5", f"--phrases={tmp_path}/phrases.txt"]
    addcomp("count", *options, "--out", by_command)
    printed = addcomp("bias", by_command, "--json").out

    assert run_job("count.py", monkeypatch, *options, "--out", by_job) == 0
    assert run_job("bias.py", monkeypatch, by_job, "--json-to", result) == 0
    assert json.loads(result.read_text()) == json.loads(printed)
    assert RunStore.open(by_job).manifest.stages.keys() == RunStore.open(by_command).manifest.stages.keys()
    assert_same_tables(by_job, by_command)

    write_corpus(corpus, documents[:70])
    assert run_job("count.py", monkeypatch, *options, "--out", by_job, "--json-to", result) == 2
    assert "--update" in json.loads(result.read_text())["error"]
    assert run_job("count.py", monkeypatch, *options, "--out", by_job, "--update") == 0
    assert open_run(by_job).count("the") > open_run(by_command).count("the")


def test_a_result_does_not_replace_a_folder(tmp_path, monkeypatch):
    (tmp_path / "kept").touch()
    assert run_job("bias.py", monkeypatch, tmp_path, "--json-to", tmp_path) == 2
    assert (tmp_path / "kept").exists()


def test_an_interrupted_job_leaves_no_earlier_result(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    (result := tmp_path / "result.json").write_text("[]")
    assert main(["bias", "run", f"--json-to={result}"], execute=interrupt) == 1
    assert not result.exists()


def test_yarn_is_asked_for_one_attempt(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/spark-submit").symlink_to(shutil.which("echo"))
    passed = subprocess.check_output(
        [ROOT / "scripts/submit"], env=os.environ | {"SPARK_HOME": str(tmp_path)}
    )
    assert b"--conf spark.yarn.maxAppAttempts=1 " in passed


def test_the_image_takes_only_the_package_and_the_jobs():
    lines = (ROOT / "conf/Dockerfile").read_text().splitlines()
    copies = [line.split()[1:-1] for line in lines if line.startswith("COPY") and "--from" not in line]
    names = {name for copy in copies for name in copy}
    assert all((ROOT / name).exists() for name in names)
    assert {name for name in names if (ROOT / name).is_dir()} == {"addcomp_spark", "jobs"}

import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from addcomp_spark import measure_bias
from addcomp_spark.cli.config import as_flags, read_config, spark_settings
from addcomp_spark.cli.main import COMMANDS, _command_parser, main
from tests.support import MIN_COUNT, assert_same_tables, write_corpus

COMMAND = [sys.executable, "-m", "addcomp_spark"]
CONF = Path(__file__).parents[2] / "conf"
# A corpus this small is otherwise read and counted on the driver.
ON_SPARK = """
from addcomp_spark.cli.main import main
from addcomp_spark.corpus import reading
from addcomp_spark.counting import scan
reading.READING.local_limit = scan.COUNTING.local_limit = 0
raise SystemExit(main())
"""


@pytest.fixture
def count_again(shared_run, run):
    return (
        "count",
        shared_run.parent / "corpus.txt",
        "--out",
        run,
        "--format",
        "tokens",
        "--min-count",
        MIN_COUNT,
    )


def one_message(printed):
    (message,) = [line for line in printed.err.splitlines() if line.startswith("addcomp: ")]
    assert not printed.out
    assert "Traceback" not in printed.err
    return message


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: addcomp {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text, options, message",
    [
        (None, [], "corpus.txt"),
        ("", [], "empty"),
        ("a b a\n", ["--min-count", 5], "No word reaches --min-count 5: the most frequent has a count of 2"),
        ("a b a\n", ["--min-count", 0], "at least 1"),
        ("a b a\n", ["--window", 1], "--window must be"),
        ("a b a\n", ["--kinds", "words"], "Unknown kind 'words'"),
        ("a b a\n", ["--conf", "memory"], "--conf takes"),
        ("a b a\n", ["--memory", "lots"], "not an amount of memory"),
        ("a b a\n", ["--min"], "unrecognized arguments"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(spark, addcomp, tmp_path, text, options, message):
    if text is not None:
        (tmp_path / "corpus.txt").write_text(text)
    printed = addcomp("count", tmp_path / "corpus.txt", "--out", tmp_path / "run", *options, status=2)
    assert message in one_message(printed)
    addcomp("bias", tmp_path / "run", status=2)


def without_java(folder, *arguments):
    environment = os.environ | {"JAVA_HOME": str(folder)}
    command = [*map(str, arguments), "--quiet"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_missing_java_gets_one_message_and_leaves_no_run(tmp_path):
    (tmp_path / "corpus.txt").write_text("a b a\n")
    ended = without_java(tmp_path, sys.executable, "-c", ON_SPARK, "count", "corpus.txt", "--out", "run")
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "Java was not found" in ended.stderr
    assert not (tmp_path / "run").exists()


def test_a_small_corpus_needs_no_spark_and_gives_the_same_run(shared_run, tmp_path):
    options = "--out", "run", "--format", "tokens", "--min-count", MIN_COUNT
    ended = without_java(tmp_path, *COMMAND, "count", shared_run.parent / "corpus.txt", *options)
    assert ended.returncode == 0, ended.stderr
    measure_bias(tmp_path / "run")
    assert_same_tables(tmp_path / "run", shared_run)


def test_a_finished_command_does_nothing_and_says_so(addcomp, count_again, run):
    def times():
        return {file: file.stat().st_mtime_ns for file in run.rglob("*")}

    before, printed = times(), addcomp(*count_again)
    assert "Counting contexts: already done" in printed.err
    assert "..." not in printed.err
    assert times() == before


def test_a_changed_threshold_needs_overwrite(addcomp, count_again, run):
    changed = *count_again, "--min-count", 500, "--kinds", "word"
    assert f"min-count was {MIN_COUNT} and is now 500" in one_message(addcomp(*changed, status=2))
    info = json.loads(addcomp(*changed, "--overwrite", "--json").out)
    assert [stage["stage"] for stage in info["stages"]] == [
        "tokens",
        "documents",
        "lexicon",
        "targets/kind=word",
        "counts/kind=word",
    ]
    assert not list(run.glob("bias/**/*.parquet"))


def test_info_and_bias_print_what_their_json_holds(addcomp, run):
    info, (summary, *_) = (json.loads(addcomp(command, run, "--json").out) for command in ("info", "bias"))
    assert f"{info['kinds'][0]['cells']:,}" in addcomp("info", run).out
    row = next(line for line in addcomp("bias", run).out.splitlines() if line.startswith("ordinary"))
    assert row.split()[-2:] == [f"{summary['within']:.1%}", f"{summary['control_within']:.1%}"]


def test_flags_come_before_the_config_file(addcomp, run, tmp_path):
    (tmp_path / "c.conf").write_bytes(b"\xef\xbb\xbf# mine\r\ntransform = id\r\njson true\r\nmin-count 3\r\n")
    for flags, transform in ([], "id"), (["--transform", "xlnx"], "xlnx"):
        assert (
            json.loads(addcomp("bias", run, "--config", tmp_path / "c.conf", *flags).out)[0]["transform"]
            == transform
        )
    (tmp_path / "c.conf").write_text("min-cuont 3\n")
    assert "min-cuont" in one_message(addcomp("bias", run, "--config", tmp_path / "c.conf", status=2))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"spark.master": "a", "spark.x": "1"}),
        (["--conf", "spark.x=2=3", "--master", "b"], {"spark.master": "b", "spark.x": "2=3"}),
        (["--remote", "sc://b"], {"spark.remote": "sc://b", "spark.x": "1"}),
    ],
)
def test_flags_come_before_the_files_spark_settings(flags, expected):
    args = _command_parser("info").parse_args(["run", *flags])
    assert spark_settings({"spark.master": "a", "spark.x": "1", "json": "true"}, args) == expected


@pytest.mark.parametrize(
    "name, key, value", [("local", "memory", "6g"), ("paper", "min_count", 201), ("cluster", "window", 5)]
)
def test_the_shipped_settings_parse(name, key, value):
    parser = _command_parser("run")
    flags = as_flags(read_config(CONF / f"{name}.conf"), name, parser, [])
    assert getattr(parser.parse_args(["corpus", "--out", "run", *flags]), key) == value


def test_after_kill_9_and_ctrl_c_the_same_command_resumes(addcomp, documents, shared_run, tmp_path):
    corpus, run = write_corpus(tmp_path / "corpus.txt", documents), tmp_path / "run"
    arguments = ["count", corpus, "--out", run, "--format", "tokens", "--min-count", str(MIN_COUNT)]

    def stop(stage, how):
        with subprocess.Popen(
            [sys.executable, "-c", ON_SPARK, *arguments], stderr=subprocess.PIPE, start_new_session=True
        ) as process:
            manifest = run / "manifest.json"
            while not (manifest.exists() and json.loads(manifest.read_text())["started"] == stage):
                assert process.poll() is None
                time.sleep(0.01)
            os.killpg(process.pid, how)
            return process.wait(), process.stderr.read().decode()

    assert stop("lexicon", signal.SIGKILL)[0] == -signal.SIGKILL
    status, said = stop("counts/kind=word", signal.SIGINT)
    assert status == 1
    assert said.endswith("addcomp: Interrupted. The same command resumes from the last finished stage.\n")
    assert not any(noise in said for noise in ("WARN", "ERROR", "Traceback", "\x1b")), said
    assert "Building the lexicon; Indexing the documents: already done" in addcomp(*arguments).err
    measure_bias(run)
    assert_same_tables(run, shared_run)


def test_a_terminal_gets_a_live_bar(run):
    screen, terminal = pty.openpty()
    command = [*COMMAND, "bias", run, "--transform", "id", "--scheme", "ordinary", "--json"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        chunks = []
        with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # Linux ends a terminal with EIO.
            while chunk := stream.read(4096):
                chunks.append(chunk)
        shown, printed = b"".join(chunks).decode(), process.stdout.read()
    assert "━" in shown
    assert "Measuring bias (ordinary, id)" in shown
    assert json.loads(printed)[0]["transform"] == "id"


def test_overwriting_with_a_corpus_that_has_no_lexicon_keeps_the_run(addcomp, run, shared_run, tmp_path):
    (tmp_path / "wrong.txt").write_text("too few words\n")
    printed = addcomp("count", tmp_path / "wrong.txt", "--out", run, "--overwrite", status=2)
    assert "No word reaches" in one_message(printed)
    assert_same_tables(run, shared_run)


def test_slips_with_paths_are_named(addcomp, run, tmp_path):
    assert "is a run, not a corpus" in addcomp("count", run, "--out", tmp_path / "other", status=2).err
    assert "standard output" in addcomp("tokens", run, "--to", "-", status=2).err


def test_an_error_in_the_wake_of_ctrl_c_is_told_as_the_interruption(addcomp, monkeypatch):
    def interrupted(args):
        try:
            raise KeyboardInterrupt
        finally:
            raise RuntimeError("Gateway must be connected to send cancel cmd.")

    monkeypatch.setattr("addcomp_spark.cli.info.run", interrupted)
    assert "Interrupted" in one_message(addcomp("info", "run", status=1))


def test_a_second_destination_is_not_passed_over(addcomp, run, tmp_path):
    printed = addcomp("terms", run, "--to", tmp_path / "a.csv", f"--to={tmp_path / 'b.txt'}", status=2)
    assert "Give --to once" in printed.err

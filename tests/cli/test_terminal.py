import argparse
import io
import json

import pytest

from addcomp_spark import InputError, progress
from addcomp_spark.cli.main import COMMANDS, main
from addcomp_spark.cli.output import emit, print_table

HOSTILE = "\x1b[31mRED\x9b\u202e"
SHOWN = r"\x1b[31mRED\x9b\u202e"


def test_text_cannot_steer_the_terminal_from_either_stream(monkeypatch, capsys):
    def run(args):
        print_table([{"word": HOSTILE}], [(HOSTILE, "word", "")], HOSTILE)
        progress.log.warning("%s", HOSTILE)
        raise InputError(f"Near spellings: {HOSTILE}")

    monkeypatch.setattr("addcomp_spark.cli.info.run", run)
    main(["info", "run"])
    printed = capsys.readouterr()
    assert (printed.out.count(SHOWN), printed.err.count(SHOWN)) == (3, 2)


def test_json_escapes_the_same_characters_and_keeps_the_others(capsys):
    words = [HOSTILE, "می\u200cروم"]
    emit(argparse.Namespace(json=True), words, print)
    printed = capsys.readouterr().out
    assert json.loads(printed) == words
    assert "\u202e" not in printed
    assert words[1] in printed


@pytest.mark.parametrize(("encoding", "word"), [("ascii", r"caf\xe9"), ("cp1252", "café")])
def test_tables_and_help_are_printed_in_a_narrow_encoding(monkeypatch, encoding, word):
    monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), encoding))
    print_table([{"word": "café"}], [("ρ", "word", "")])
    for command in COMMANDS:
        with pytest.raises(SystemExit, match="0"):
            main([command, "--help"])
    stream.seek(0)
    heading, _, cell, *_ = stream.read().split()
    assert (heading, cell) == ("rho", word)

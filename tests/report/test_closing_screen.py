"""How `addcomp run` ends."""

import shlex

from addcomp_spark import find_terms
from tests.support import IDIOMS, MIN_COUNT


def test_it_is_one_screen_whose_commands_work(addcomp, shared_run, run):
    run = run.rename(run.with_name("my run"))
    find_terms(run, keep=list(IDIOMS.values()))
    command = (
        "run",
        shared_run.parent / "corpus.txt",
        "--out",
        run,
        "--format",
        "tokens",
        "--min-count",
        MIN_COUNT,
    )
    screen = addcomp(*command).out
    assert len(screen.splitlines()) <= 24
    assert "white house" in screen
    assert screen.count("bound") == 1
    suggested = [shlex.split(line.partition("  addcomp ")[2]) for line in screen.splitlines()]
    asked = [
        arguments
        for arguments in suggested
        if arguments and arguments[0] not in ("serve", "segment", "export")
    ]
    assert [arguments[0] for arguments in asked] == ["terms", "phrases", "similar"]
    assert all(addcomp(*arguments).out for arguments in asked)

"""The share of a step that is done, and the time that is left."""

import logging

import pytest

from addcomp_spark import progress
from addcomp_spark.cli.display import showing_progress
from addcomp_spark.engine.threads import ThreadEngine


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    return now


def test_a_log_gets_the_time_left_once_a_minute(clock, caplog):
    with caplog.at_level(logging.INFO, "addcomp_spark"), progress.step("Counting"):
        for second in range(1, 200):
            clock[0] = second
            progress.advance(second, 200)
    assert [message for message in caplog.messages if "left" in message] == [
        "Counting: about 2 min left in pass 1",
        "Counting: about 80 s left in pass 1",
        "Counting: about 20 s left in pass 1",
    ]


def test_a_pass_never_goes_back_and_the_next_has_its_own_pace(clock, monkeypatch):
    shown = []

    class Display:
        def show(self, step):
            shown.append(step and (step.done, step.time_left()))

    monkeypatch.setattr(progress, "_display", Display())
    with progress.step("Embedding"):
        clock[0] = 5
        progress.advance(4, 4)
        progress.advance(0, 2)
        clock[0] = 7205
        progress.advance(1, 2)
        progress.advance(0, 2)
    half_way = (0.5, "about 2.0 h left in pass 2")
    assert shown == [(None, ""), (1, ""), (0, ""), half_way, half_way, None]


def test_jobs_in_turn_share_a_pass_and_the_drivers_shuffles_report(monkeypatch):
    shown = set()

    class Display:
        def show(self, step):
            shown.add(step and step.done)

    monkeypatch.setattr(progress, "_display", Display())
    with progress.step("Measuring"):
        for _ in progress.in_turn("ab"):
            ThreadEngine(1).map_shuffle([0], lambda _: [], 1, lambda *_: None)
    assert shown == {None, 0, 0.25, 0.5, 0.75, 1}


def test_the_bar_on_a_terminal_shows_the_time_left(clock, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with showing_progress(quiet=False), progress.step("Counting"):
        clock[0] = 100
        progress.advance(1, 4)
        progress._display.bar.refresh()
    assert "about 5 min left" in capsys.readouterr().err

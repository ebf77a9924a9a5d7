"""How the library reports on its work: as log records, unless a command installs a display."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

Item = TypeVar("Item")

log = logging.getLogger("addcomp_spark")

# Until a step has lasted so long and come so far, its pace says little.
_MIN_SECONDS, _MIN_DONE = 10, 0.05
_SECONDS_BETWEEN_LINES = 60


@dataclass
class StepProgress:
    """A step may go through its data several times. Progress and time left are those of the current pass."""

    title: str
    # When the pass began, and when it was last logged.
    started: float
    logged: float
    passes: int = 1
    # The share of the pass that is done, once any work has said so.
    done: float | None = None
    # The shares at which the job under way began and will end.
    span: tuple[float, float] = (0, 1)

    def time_left(self) -> str:
        """At the pace so far, or nothing if that is not known."""
        elapsed = time.monotonic() - self.started
        if elapsed < _MIN_SECONDS or self.done is None or not _MIN_DONE <= self.done < 1:
            return ""
        left = _rounded(elapsed * (1 - self.done) / self.done)
        return f"about {left} left in pass {self.passes}"


class Display(Protocol):
    def show(self, step: StepProgress | None) -> None:
        """The innermost step that is under way."""


_steps: list[StepProgress] = []
_display: Display | None = None


def use_display(display: Display | None) -> None:
    global _display
    _display = display


@contextmanager
def step(title: str) -> Iterator[None]:
    """A piece of work long enough to be worth a line of its own."""
    started = time.monotonic()
    if _display is None:
        log.info("%s ...", title)
    _steps.append(StepProgress(title, started, logged=started))
    _show()
    try:
        yield
    finally:
        _steps.pop()
        _show()
    log.info("%s: done in %.1f s", title, time.monotonic() - started)


def job_name() -> str:
    """What Spark's UI calls the jobs of the current step."""
    return f"addcomp: {_steps[-1].title}" if _steps else "addcomp"


def in_turn(jobs: Sequence[Item]) -> Iterator[Item]:
    """Count the jobs as equal parts of one pass."""
    if not _steps:
        yield from jobs
        return
    current = _steps[-1]
    start, stop = current.span
    for number, job in enumerate(jobs):
        share = (stop - start) / len(jobs)
        current.span = start + number * share, start + (number + 1) * share
        advance(0, 1)
        yield job
    current.span = start, stop
    advance(1, 1)


def advance(done: float, total: float) -> None:
    """Say how far the job under way has come. A pass never goes back, and the next begins when it is done."""
    if not (_steps and total):
        return
    current = _steps[-1]
    start, stop = current.span
    share = start + (stop - start) * done / total
    if current.done == 1 and share < 1:
        current.passes += 1
        current.started, current.done = time.monotonic(), 0
    current.done = max(current.done or 0, share)
    _show()


def _show() -> None:
    current = _steps[-1] if _steps else None
    if _display is not None:
        _display.show(current)
    elif current and time.monotonic() - current.logged >= _SECONDS_BETWEEN_LINES and current.time_left():
        log.info("%s: %s", current.title, current.time_left())
        current.logged = time.monotonic()


def _rounded(seconds: float) -> str:
    if seconds < 85:
        return f"{max(10, round(seconds, -1)):.0f} s"
    if seconds < 90 * 60:
        return f"{max(2, round(seconds / 60))} min"
    return f"{seconds / 3600:.1f} h"

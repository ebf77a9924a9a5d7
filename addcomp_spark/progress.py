"""How the library reports on its work: as log records, unless a command installs a display."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

Job = TypeVar("Job")

log = logging.getLogger("addcomp_spark")

# Until a step has lasted so long and come so far, its pace says little.
_LEAST_SECONDS, _LEAST_DONE = 10, 0.05
_SECONDS_BETWEEN_LINES = 60


@dataclass
class Step:
    title: str
    started: float
    # When the log last told of it.
    told: float
    # The share of it that is done, once any work has said so.
    done: float | None = None
    # The shares at which the work under way began and will end.
    stretch: tuple[float, float] = (0, 1)

    def time_left(self) -> str:
        """At the pace so far, or nothing if that is not known."""
        elapsed = time.monotonic() - self.started
        if elapsed < _LEAST_SECONDS or self.done is None or not _LEAST_DONE <= self.done < 1:
            return ""
        return f"about {_rounded(elapsed * (1 - self.done) / self.done)} left"


class Display(Protocol):
    def show(self, step: Step | None) -> None:
        """The innermost step that is under way."""


_steps: list[Step] = []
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
    _steps.append(Step(title, started, told=started))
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


def stretch(start: float, stop: float) -> None:
    """In a step of several jobs: the next one usually takes it from this share of its time to that."""
    if _steps:
        _steps[-1].stretch = start, stop
        advance(0, 1)


def in_turn(jobs: Sequence[Job]) -> Iterator[Job]:
    """Give each job an equal part of the current stretch."""
    start, stop = _steps[-1].stretch if _steps else (0, 1)
    for number, job in enumerate(jobs):
        share = (stop - start) / len(jobs)
        stretch(start + number * share, start + (number + 1) * share)
        yield job


def advance(done: float, total: float) -> None:
    """Say how far the work under way has come. A step never goes back."""
    if _steps and total:
        current = _steps[-1]
        start, stop = current.stretch
        current.done = max(current.done or 0, start + (stop - start) * done / total)
        _show()


def _show() -> None:
    current = _steps[-1] if _steps else None
    if _display is not None:
        _display.show(current)
    elif current and time.monotonic() - current.told >= _SECONDS_BETWEEN_LINES and current.time_left():
        log.info("%s: %s", current.title, current.time_left())
        current.told = time.monotonic()


def _rounded(seconds: float) -> str:
    if seconds < 85:
        return f"{max(10, round(seconds, -1)):.0f} s"
    if seconds < 90 * 60:
        return f"{max(2, round(seconds / 60))} min"
    return f"{seconds / 3600:.1f} h"

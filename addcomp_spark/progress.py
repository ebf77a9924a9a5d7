"""How the library reports on its work: as log records, unless a command installs a display."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

log = logging.getLogger("addcomp_spark")


class Display(Protocol):
    """Shows the innermost step that is under way."""

    def show(self, title: str | None, done: float = 0, total: float | None = None) -> None: ...


_titles: list[str] = []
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
    _titles.append(title)
    advance(0, None)
    try:
        yield
    finally:
        _titles.pop()
        advance(0, None)
    log.info("%s: done in %.1f s", title, time.monotonic() - started)


def job_name() -> str:
    """What Spark's UI calls the jobs of the current step."""
    return ": ".join(["addcomp", *_titles[-1:]])


def advance(done: float, total: float | None) -> None:
    """Say how far the current step has come."""
    if _display is not None:
        _display.show(_titles[-1] if _titles else None, done, total)

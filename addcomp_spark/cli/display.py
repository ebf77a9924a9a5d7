"""Progress on standard error: a live bar on a terminal, and plain lines anywhere else."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from addcomp_spark import progress
from addcomp_spark.cli.terminal import visible


@contextmanager
def showing_progress(*, quiet: bool) -> Iterator[None]:
    # After Ctrl-C, Py4J logs tracebacks to the root logger, which prints them unless it has a handler.
    handler, silent = _Lines(), logging.NullHandler()
    logging.root.addHandler(silent)
    progress.log.addHandler(handler)
    progress.log.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        with _live_bar() if sys.stderr.isatty() and not quiet else nullcontext():
            yield
    finally:
        logging.root.removeHandler(silent)
        progress.log.removeHandler(handler)
        progress.log.setLevel(logging.NOTSET)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # While a bar is live, sys.stderr is a proxy that prints above it.
        message = "Warning: " * (record.levelno >= logging.WARNING) + record.getMessage()
        print(visible(message, sys.stderr), file=sys.stderr, flush=True)


class _Bar:
    def __init__(self) -> None:
        self.bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self.step: progress.StepProgress | None = None

    def show(self, step: progress.StepProgress | None) -> None:
        if step is not self.step:
            self.step = step
            for task in self.bar.task_ids:
                self.bar.remove_task(task)
            if step is None:
                return self.bar.stop()
            self.bar.add_task(visible(step.title, sys.stderr), total=None, left="")
            self.bar.start()
        if step is not None and step.done is not None:
            for task in self.bar.task_ids:
                # A bar that fills up stops its clock.
                self.bar.update(task, completed=min(step.done, 0.99), total=1, left=step.time_left())


@contextmanager
def _live_bar() -> Iterator[None]:
    bar = _Bar()
    progress.use_display(bar)
    try:
        yield
    finally:
        progress.use_display(None)
        bar.show(None)

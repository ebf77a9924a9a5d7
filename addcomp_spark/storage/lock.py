"""One writer at a time for each run, with no lock left to block the next after a kill."""

from __future__ import annotations

import json
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import psutil

from addcomp_spark import progress
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import LocalLocation, Location

HEARTBEAT_SECONDS = 5.0
# A holder on another machine is taken for dead after this many missed heartbeats.
MISSED_HEARTBEATS = 6


class Lock:
    def confirm(self) -> None:
        """Raise unless the lock is still held. The kernel's lock cannot be lost."""


def lock_run(root: Location) -> AbstractContextManager[Lock]:
    if isinstance(root, LocalLocation):
        return _kernel_lock(root)
    return _lease(root / layout.LOCK)


def _busy(root: Location) -> InputError:
    return InputError(f"Another command is writing to {root}. Run this one again when that has ended.")


@contextmanager
def _kernel_lock(root: LocalLocation) -> Iterator[Lock]:
    import filelock  # It loads asyncio, which a query should not wait for.

    try:
        held = filelock.FileLock(root.path / layout.LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise _busy(root) from None
    with held:
        yield Lock()


class _Lease(Lock):
    """Numbered claims in a folder, of which the highest holds the lock.

    Only one process can create a given number, so two that find the same dead holder cannot both win. A
    holder that was only stalled finds the higher number before it next writes the manifest.
    """

    def __init__(self, folder: Location, number: int) -> None:
        self.folder, self.number = folder, number
        self.claim, self.state = folder / str(number), folder / f"{number}.state"

    @staticmethod
    def latest(folder: Location) -> _Lease:
        names = [entry.location.name for entry in folder.children()]
        return _Lease(folder, max((int(name) for name in names if name.isdigit()), default=0))

    def confirm(self) -> None:
        if _Lease.latest(self.folder).number != self.number:
            raise _busy(self.folder.parent)

    def publish(self, *, held: bool) -> None:
        holder = {"host": socket.gethostname(), "pid": os.getpid(), "time": time.time(), "held": held}
        self.state.write_bytes(json.dumps(holder).encode())

    def is_held(self) -> bool:
        holder = self._holder()
        if self.number == 0 or holder.get("held") is False:
            return False
        if holder.get("host") == socket.gethostname() and not psutil.pid_exists(holder["pid"]):
            return False
        # Watching for a change, rather than reading the time, needs no agreement between clocks.
        with progress.step("Checking whether another command is writing to the run"):
            for _ in range(MISSED_HEARTBEATS):
                time.sleep(HEARTBEAT_SECONDS)
                if (now := self._holder()) and now != holder:
                    return now["held"]
        return False

    def _holder(self) -> dict:
        try:
            return json.loads(self.state.read_bytes())
        except (OSError, ValueError):
            return {}


@contextmanager
def _lease(folder: Location) -> Iterator[Lock]:
    folder.make_folder()
    previous = _Lease.latest(folder)
    lease = _Lease(folder, previous.number + 1)
    if previous.is_held() or not lease.claim.create_exclusively():
        raise _busy(folder.parent)
    lease.confirm()
    lease.publish(held=True)
    previous.claim.delete()
    previous.state.delete()
    released = threading.Event()

    def beat() -> None:
        while not released.wait(HEARTBEAT_SECONDS):
            with suppress(OSError):
                lease.publish(held=True)

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield lease
    finally:
        released.set()
        heart.join()
        if lease.claim.exists():
            lease.publish(held=False)

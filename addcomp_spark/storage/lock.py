"""One writer at a time for each run, with no lock left to block the next after a kill."""

from __future__ import annotations

import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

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

    A contender writes its claim and only then lists the others. So of two that find the same dead holder, at
    least one sees the other and withdraws, with no need of an atomic create. A holder that was only stalled
    finds the higher number before it next writes the manifest.
    """

    def __init__(self, folder: Location, number: int) -> None:
        self.folder, self.number = folder, number
        self.claim, self.state = folder / f"{number}.{uuid.uuid4().hex}.claim", folder / f"{number}.state"

    @staticmethod
    def latest(folder: Location) -> _Lease:
        return _Lease(folder, max(_claims(folder).values(), default=0))

    def acquire(self) -> None:
        self.claim.write_bytes(b"")
        others = {claim: number for claim, number in _claims(self.folder).items() if claim != self.claim}
        if any(number >= self.number for number in others.values()):
            self.claim.delete()
            raise _busy(self.folder.parent)
        self.publish(held=True)
        for claim, number in others.items():
            claim.delete()
            (self.folder / f"{number}.state").delete()

    def confirm(self) -> None:
        if _Lease.latest(self.folder).number != self.number:
            raise _busy(self.folder.parent)

    def publish(self, *, held: bool) -> None:
        holder = {"host": _process_table(), "pid": os.getpid(), "time": time.time(), "held": held}
        self.state.write_bytes(json.dumps(holder).encode())

    def is_held(self) -> bool:
        holder = self._holder()
        if self.number == 0 or holder.get("held") is False:
            return False
        if holder.get("host") == _process_table() and not psutil.pid_exists(holder["pid"]):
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


def _claims(folder: Location) -> dict[Location, int]:
    files = [entry.location for entry in folder.children() if entry.location.name.endswith(".claim")]
    return {file: int(file.name.partition(".")[0]) for file in files}


def _process_table() -> str:
    """What a process id is unique in. Containers may share a host name, but not this."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip() + os.readlink("/proc/self/ns/pid")
    except OSError:
        return socket.gethostname()


@contextmanager
def _lease(folder: Location) -> Iterator[Lock]:
    folder.make_folder()
    previous = _Lease.latest(folder)
    if previous.is_held():
        raise _busy(folder.parent)
    lease = _Lease(folder, previous.number + 1)
    lease.acquire()
    released = threading.Event()

    def beat() -> None:
        while not released.wait(HEARTBEAT_SECONDS):
            with suppress(OSError):
                lease.publish(held=True)

    heartbeat = threading.Thread(target=beat, daemon=True)
    heartbeat.start()
    try:
        yield lease
    finally:
        released.set()
        heartbeat.join()
        if lease.claim.exists():
            lease.publish(held=False)

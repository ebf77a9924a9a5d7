"""Replacing a local file or folder in one step, and leaving nothing behind if the process is killed first."""

import ctypes
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def draft_prefix(name: str) -> str:
    return f".{name[:100]}."


def draft_name(name: str) -> str:
    """Hidden and unique."""
    return f"{draft_prefix(name)}{uuid.uuid4().hex}.tmp"


class DraftFile:
    """On Linux it has no name until it is whole, so a kill removes it. Elsewhere it has a hidden one."""

    def __init__(self, stream: BinaryIO, path: Path) -> None:
        self.stream, self._path = stream, path

    @staticmethod
    @contextmanager
    def beside(file: Path) -> Iterator["DraftFile"]:
        path = file.with_name(draft_name(file.name))
        try:
            descriptor: int | Path = os.open(file.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
        except (AttributeError, OSError):
            descriptor = path
        try:
            with open(descriptor, "wb") as stream:
                yield DraftFile(stream, path)
        finally:
            path.unlink(missing_ok=True)

    def sync(self) -> None:
        self.stream.flush()
        os.fsync(self.stream.fileno())

    def replace(self, file: Path) -> None:
        if not self._path.exists():
            descriptor = self.stream.fileno()
            # Only when it is given a descriptor does Python call the form of link that follows /proc's.
            os.link(f"/proc/self/fd/{descriptor}", self._path, src_dir_fd=descriptor)
        self.stream.close()
        self._path.replace(file)


def exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, if the system can."""
    with suppress(AttributeError, OSError, TypeError):
        rename = ctypes.CDLL(None).renameat2
        return rename(_AT_FDCWD, os.fsencode(first), _AT_FDCWD, os.fsencode(second), _RENAME_EXCHANGE) == 0
    return False

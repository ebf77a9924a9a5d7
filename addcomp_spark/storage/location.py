"""A path on any file system, usable on the driver and inside a task."""

from __future__ import annotations

import glob
import mmap
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISDIR
from typing import BinaryIO

from addcomp_spark.storage.drafts import DraftFile, draft_name


@dataclass(frozen=True)
class Entry:
    location: Location
    is_folder: bool
    size: int
    modified_ms: int


class Location(ABC):
    """Immutable and picklable. ``str()`` gives the form to show to users and to record."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def ending(self) -> str:
        """What follows the name's last dot, in lower case."""
        return self.name.rpartition(".")[2].lower() if "." in self.name else ""

    @property
    def is_object_store(self) -> bool:
        """There a move is a copy, and folders are only names: an empty one need not exist."""
        return False

    @property
    @abstractmethod
    def parent(self) -> Location: ...

    @property
    @abstractmethod
    def uri(self) -> str:
        """The form that Spark's readers take."""

    @property
    def literal_uri(self) -> str:
        """The same, for a reader that would take it for a glob pattern."""
        return re.sub(r"[\\{}\[\]*?]", r"\\\g<0>", self.uri)

    @abstractmethod
    def __truediv__(self, relative: str) -> Location: ...

    @abstractmethod
    def stat(self) -> Entry | None:
        """None if nothing is there."""

    @abstractmethod
    def children(self) -> list[Entry]:
        """What a folder holds, by name."""

    @abstractmethod
    def matches(self) -> list[Entry]:
        """What this location names when it is read as a glob pattern."""

    @abstractmethod
    def open(self) -> BinaryIO:
        """A seekable stream of the file's bytes."""

    @abstractmethod
    def create(self) -> AbstractContextManager[BinaryIO]:
        """Write a file, in a folder that exists. It takes the place of an older one whole or not at all."""

    @abstractmethod
    def make_folder(self) -> None: ...

    @abstractmethod
    def move_to(self, destination: Location) -> None:
        """Rename to a free name on the same file system, making its folder if need be."""

    @abstractmethod
    def delete(self) -> None:
        """Remove the file or the whole folder, if it is there."""

    def exists(self) -> bool:
        return self.stat() is not None

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def read_mapped(self) -> memoryview:
        """The same, with no copy if the file is local. The view then holds the file open."""
        return memoryview(self.read_bytes())

    def write_bytes(self, data: bytes) -> None:
        with self.create() as stream:
            stream.write(data)

    def files(self) -> Iterator[Entry]:
        """Every file below this folder."""
        for entry in self.children():
            yield from entry.location.files() if entry.is_folder else [entry]

    def relative_to(self, folder: Location) -> str:
        """The path below a folder, with forward slashes on every system."""
        return self.uri.removeprefix(folder.uri).removeprefix("/")

    def draft(self) -> Location:
        """A hidden, unique name beside this one."""
        return self.parent / draft_name(self.name)


@dataclass(frozen=True)
class LocalLocation(Location):
    """A path that the operating system resolves: a local disk, or a mount that all executors share."""

    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def parent(self) -> LocalLocation:
        return LocalLocation(self.path.parent)

    @property
    def uri(self) -> str:
        return f"file:///{self.path.as_posix().removeprefix('/')}"

    def __truediv__(self, relative: str) -> LocalLocation:
        return LocalLocation(self.path / relative)

    def stat(self) -> Entry | None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return Entry(self, S_ISDIR(status.st_mode), status.st_size, status.st_mtime_ns // 1_000_000)

    def children(self) -> list[Entry]:
        return _entries(list(self.path.iterdir()))

    def matches(self) -> list[Entry]:
        return _entries([Path(match) for match in glob.glob(str(self), recursive=True)])

    def open(self) -> BinaryIO:
        return self.path.open("rb")

    def read_mapped(self) -> memoryview:
        with self.open() as stream:
            if not stream.read(1):  # An empty file cannot be mapped.
                return memoryview(b"")
            # Some FUSE mounts refuse a shared mapping.
            return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)).toreadonly()

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        with DraftFile.beside(self.path) as draft:
            yield draft.stream
            draft.sync()
            draft.replace(self.path)

    def make_folder(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def move_to(self, destination: Location) -> None:
        destination.parent.make_folder()
        self.path.rename(str(destination))

    def delete(self) -> None:
        if self.path.is_dir() and not self.path.is_symlink():
            shutil.rmtree(self.path)
        else:
            self.path.unlink(missing_ok=True)


def _entries(paths: list[Path]) -> list[Entry]:
    return [entry for path in sorted(paths) if (entry := LocalLocation(path).stat())]

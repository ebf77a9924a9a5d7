"""Reading a run's files so that no byte is handed on before it has matched the manifest's checksum."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, TypeVar

from addcomp_spark.errors import InputError, ReplacedError
from addcomp_spark.storage import layout
from addcomp_spark.storage.checksums import PIECE_BYTES, Checksum
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.manifest import read_manifest
from addcomp_spark.storage.migrations.format1 import Upgrade

Result = TypeVar("Result")

REMEDY = (
    "Restore it from a backup, or delete it and repeat the command that made it: "
    "that repairs the run and keeps the rest. `addcomp info RUN --verify` checks every file."
)


@dataclass(frozen=True)
class Stored:
    """A file or a folder of complete stages, as ``RunStore.stored`` gives it. Tasks can read it too."""

    root: Location
    path: str
    # For each file at or below the path. One without a checksum has a function that checks and converts it.
    checksums: Mapping[str, Checksum | Upgrade] = field(repr=False, compare=False)
    # As in the manifest.
    staged: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        return str(self.root / self.path)

    def __truediv__(self, relative: str) -> Stored:
        path = f"{self.path}/{relative}" if self.path else relative
        if path in self.checksums:
            return self.only([path], path)
        return self.only([file for file in self.checksums if file.startswith(f"{path}/")], path)

    def only(self, files: Iterable[str], path: str = "") -> Stored:
        return replace(self, path=path, checksums={file: self.checksums[file] for file in files})

    def open(self) -> BinaryIO:
        if self.path not in self.checksums:
            raise InputError(f"{self} belongs to no complete stage. `addcomp info` lists what the run holds.")
        stream, checksum = self._unchecked(lambda file: file.open()), self.checksums[self.path]
        if isinstance(checksum, Checksum):
            return io.BufferedReader(_CheckedStream(self, stream, checksum))
        with stream:
            content = stream.read()
        try:
            return io.BytesIO(checksum(content))
        except Exception as error:  # Damage can make a decoder fail in any way at all.
            raise self.damage() from error

    def read_bytes(self) -> bytes:
        return bytes(self.read_mapped())

    def read_mapped(self) -> memoryview:
        """As ``Location.read_mapped``."""
        checksum = self.checksums.get(self.path)
        if not isinstance(checksum, Checksum):
            with self.open() as stream:
                return memoryview(stream.read())
        content = self._unchecked(lambda file: file.read_mapped())
        if not checksum.matches_whole(content):
            raise self.damage()
        return content

    def locations(self) -> list[Location]:
        """Where the file may be. In this order, one that is being moved into place cannot be missed."""
        staged = [
            self.root / (source + self.path.removeprefix(path))
            for path, source in self.staged.items()
            if f"{self.path}/".startswith(f"{path}/")
        ]
        return [*reversed(staged), self.root / self.path]

    def damage(self) -> InputError:
        """The error for a file that is not as its record says."""
        known, now = self.checksums[self.path], read_manifest(self.root / layout.MANIFEST)
        if now and isinstance(known, Checksum) and now.checksums().get(self.path) != known:
            return ReplacedError(f"Another command has just replaced {self}. Try again.")
        return InputError(f"{self} is missing or damaged. {REMEDY}")

    def _unchecked(self, read: Callable[[Location], Result]) -> Result:
        for location in self.locations():
            with suppress(FileNotFoundError, IsADirectoryError, NotADirectoryError):
                return read(location)
        raise self.damage()


# What a stage has only just written has no checksum yet, and is read from its plain location.
RunPath = Stored | Location


class _CheckedStream(io.RawIOBase):
    def __init__(self, file: Stored, stream: BinaryIO, checksum: Checksum) -> None:
        self._file, self._stream, self._checksum = file, stream, checksum
        self._position = 0
        self._pieces: dict[int, bytes] = {}
        if stream.seek(0, io.SEEK_END) != checksum.size:
            raise file.damage()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._checksum.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        super().close()
        self._stream.close()

    def _next(self, max_bytes: int) -> memoryview:
        """The bytes that follow, to the end of their piece at most."""
        if self._position >= self._checksum.size:
            return memoryview(b"")
        number, start = divmod(self._position, PIECE_BYTES)
        data = memoryview(self._piece(number))[start : start + max_bytes]
        self._position += len(data)
        return data

    def _piece(self, number: int) -> bytes:
        if number not in self._pieces:
            self._stream.seek(number * PIECE_BYTES)
            piece = self._stream.read(PIECE_BYTES)
            if not self._checksum.matches(number, piece):
                raise self._file.damage()
            # Parquet is read from its footer and then from its start, so the last piece is wanted twice.
            last = (self._checksum.size - 1) // PIECE_BYTES
            self._pieces = {last: self._pieces[last]} if last in self._pieces else {}
            self._pieces[number] = piece
        return self._pieces[number]

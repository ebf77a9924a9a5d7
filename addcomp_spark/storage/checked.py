"""Reading a run's files so that no byte is handed on before it has matched the manifest's checksum."""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from addcomp_spark.errors import InputError
from addcomp_spark.storage.checksums import PIECE_BYTES, Checksum
from addcomp_spark.storage.location import Location

REMEDY = (
    "Restore it from a backup, or delete it and repeat the command that made it: "
    "that repairs the run and keeps the rest. `addcomp info RUN --verify` checks every file."
)


def damage(file: Readable) -> InputError:
    return InputError(f"{file} is missing or damaged. {REMEDY}")


@dataclass(frozen=True)
class Stored:
    """A file or a folder of complete stages, as ``RunStore.stored`` gives it. Tasks can read it too."""

    root: Location
    path: str
    # Of the files at or below the path. Format 1 has None for each.
    checksums: Mapping[str, Checksum | None] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return str(self.root / self.path)

    def __truediv__(self, relative: str) -> Stored:
        path = f"{self.path}/{relative}" if self.path else relative
        if path in self.checksums:
            return Stored(self.root, path, {path: self.checksums[path]})
        below = {file: checksum for file, checksum in self.checksums.items() if file.startswith(f"{path}/")}
        return Stored(self.root, path, below)

    @property
    def has_checksum(self) -> bool:
        return self.checksums.get(self.path) is not None

    def open(self) -> BinaryIO:
        if self.path not in self.checksums:
            raise InputError(f"{self} belongs to no complete stage. `addcomp info` lists what the run holds.")
        try:
            stream = (self.root / self.path).open()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            raise damage(self) from None
        checksum = self.checksums[self.path]
        return stream if checksum is None else io.BufferedReader(_CheckedStream(self, stream, checksum))

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()


# What a stage has only just written has no checksum yet, and is read from its plain location.
Readable = Stored | Location


class _CheckedStream(io.RawIOBase):
    def __init__(self, file: Stored, stream: BinaryIO, checksum: Checksum) -> None:
        self._file, self._stream, self._checksum = file, stream, checksum
        self._position = 0
        self._pieces: dict[int, bytes] = {}
        if stream.seek(0, io.SEEK_END) != checksum.size:
            raise damage(file)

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

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self._next(PIECE_BYTES), b""))

    def close(self) -> None:
        super().close()
        self._stream.close()

    def _next(self, most: int) -> memoryview:
        """The bytes that follow, to the end of their piece at most."""
        if self._position >= self._checksum.size:
            return memoryview(b"")
        number, start = divmod(self._position, PIECE_BYTES)
        data = memoryview(self._piece(number))[start : start + most]
        self._position += len(data)
        return data

    def _piece(self, number: int) -> bytes:
        if number not in self._pieces:
            self._stream.seek(number * PIECE_BYTES)
            piece = self._stream.read(PIECE_BYTES)
            if not self._checksum.matches(number, piece):
                raise damage(self._file)
            # Parquet is read from its footer and then from its start, so the last piece is wanted twice.
            last = (self._checksum.size - 1) // PIECE_BYTES
            self._pieces = {last: self._pieces[last]} if last in self._pieces else {}
            self._pieces[number] = piece
        return self._pieces[number]

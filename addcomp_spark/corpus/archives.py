"""Zip and tar archives, as the files that they hold.

A packed tar can be read only from its start. So an archive is unpacked once, into a single scratch file, and
each member is a range of that file's bytes. No member's name is ever used as a path.
"""

from __future__ import annotations

import errno
import io
import re
import shutil
import tarfile
import zipfile
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from addcomp_spark.corpus.compression import Damaged, Readable, compression_of, open_unpacked, reading
from addcomp_spark.corpus.formats.base import Malformed, Unsuitable
from addcomp_spark.storage.location import Location

ZIP = b"PK\x03\x04"
_ZIP_ENTRY = b"PK\x01\x02"
_TAR = re.compile(rb".{257}ustar[\0 ]", re.DOTALL)
# Word, Excel, OpenDocument and EPUB files are zip archives with one of these members.
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}

# Where each member's bytes start, and how many they are.
Ranges = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Member:
    archive: Readable
    path: str
    holder: Readable
    offset: int
    size: int

    def __str__(self) -> str:
        return f"{self.archive}/{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def open(self) -> BinaryIO:
        return cast(BinaryIO, io.BufferedReader(_ByteRange(self.holder.open(), self.offset, self.size)))


def is_archive(file: Readable, head: bytes) -> bool:
    if not head.startswith(ZIP):
        return bool(_TAR.match(head))
    with reading(file) as stream:
        if _OFFICE_MEMBERS.intersection(_open_zip(stream).namelist()):
            raise Unsuitable("is an office document. Save it as text or as CSV")
    return True


def unpack(archive: Readable, scratch: Location) -> list[Member]:
    """The files in the archive, by name. ``scratch`` is a free name for a file that tasks can read."""
    with open_unpacked(archive) as content:
        is_zip = content.read(len(ZIP)) == ZIP
    holder: Readable = archive
    if is_zip:
        holder, ranges = scratch, _unpack_zip(archive, scratch)
    else:
        if compression_of(archive):
            with open_unpacked(archive) as content, scratch.create() as copy:
                shutil.copyfileobj(content, copy)
            holder = scratch
        ranges = _list_tar(holder)
    return [Member(archive, path.removeprefix("./"), holder, *ranges[path]) for path in sorted(ranges)]


def _open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Damaged(error) from None


def _unpack_zip(archive: Readable, scratch: Location) -> Ranges:
    ranges, offset = {}, 0
    with reading(archive) as stream, _open_zip(stream) as zipped, scratch.create() as copy:
        for member in zipped.infolist():
            # zipfile lets an entry with a damaged length swallow the next ones.
            if member.header_offset < 0 or _ZIP_ENTRY in member.comment:
                raise Damaged("its directory is faulty")
            try:
                shutil.copyfileobj(content := zipped.open(member), copy)
            except (zipfile.BadZipFile, ValueError) as error:
                raise Damaged(error) from None
            except RuntimeError:
                raise Malformed("is encrypted, or packed by a rare method. Unpack it first") from None
            if not member.filename.endswith("/"):
                ranges[member.filename.replace("\\", "/")] = offset, content.tell()
            offset += content.tell()
    return ranges


def _list_tar(tar: Readable) -> Ranges:
    """Links are left out, since what they lead to counts once."""
    with tar.open() as stream:
        try:
            with tarfile.open(fileobj=stream, mode="r:", errors="replace") as opened:
                members = opened.getmembers()
        except tarfile.TarError as error:
            raise Malformed(f"is truncated or damaged ({error}). Copy or download it again") from None
        # tarfile takes a missing or damaged header for the end, which is marked by blocks of zeros.
        stream.seek(opened.offset)
        end = stream.read(tarfile.RECORDSIZE + 2 * tarfile.BLOCKSIZE)
    if len(end) < tarfile.BLOCKSIZE or any(end):
        raise Malformed("is truncated or damaged (no end of a tar archive). Copy or download it again")
    return {member.name: (member.offset_data, member.size) for member in members if member.isfile()}


class _ByteRange(io.RawIOBase):
    """Part of a stream, as a stream of its own."""

    def __init__(self, stream: BinaryIO, start: int, size: int) -> None:
        self._stream, self._start, self._size, self._position = stream, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, "Invalid argument")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        self._stream.seek(self._start + self._position)
        data = self._stream.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()

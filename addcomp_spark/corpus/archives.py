"""Zip and tar archives as the files that they hold, and workbooks as their sheets.

A packed tar can be read only from its start. So an archive is unpacked once, into a single scratch file, and
each member is a range of that file's bytes. No member's name is ever used as a path.
"""

import errno
import io
import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, ClassVar, NamedTuple, Self, cast

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.compression import Damaged, Readable, compression_of, ending_of, reading, unpacking
from addcomp_spark.corpus.formats.base import Malformed, Unsuitable
from addcomp_spark.corpus.formats.office import WORKBOOK_ENDINGS, sheets
from addcomp_spark.storage.location import LocalLocation, Location

PARQUET, PDF, _ZIP = b"PAR1\x15", b"%PDF-", b"PK\x03\x04"
_ZIP_ENTRY = b"PK\x01\x02"
_TAR = re.compile(rb".{257}ustar[\0 ]", re.DOTALL)
# PowerPoint, OpenDocument and EPUB files are zip archives with one of these members.
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True)
class Member:
    archive: Readable
    path: str
    holder: Readable
    offset: int
    size: int
    named: ClassVar[bool] = False  # Like a file in a folder, it may be skipped.

    def __str__(self) -> str:
        return f"{self.archive}/{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def open(self) -> BinaryIO:
        return cast(BinaryIO, io.BufferedReader(_ByteRange(self.holder.open(), self.offset, self.size)))


class Worksheet(Member):
    """Its bytes are CSV."""


class _Entry(NamedTuple):
    path: str
    size: int
    content: IO[bytes]
    # Where its bytes are in the archive, if they can be read from there.
    offset: int | None = None


def is_archive(file: Readable, head: bytes, compression: str | None) -> bool:
    if ending_of(file.name) in WORKBOOK_ENDINGS and not isinstance(file, Worksheet):
        return True
    if compression and head.startswith(_ZIP):  # It is read from its end.
        raise Malformed(f"is a zip file inside {compression}. Unpack it")
    return head.startswith(_ZIP) or bool(_TAR.match(head))


def unpack(archive: Readable, scratch: Location, encoding: str | None) -> list[Member]:
    """The files in the archive. ``scratch`` is a free name for a file that tasks can read."""
    kind = Worksheet if ending_of(archive.name) in WORKBOOK_ENDINGS else Member
    members, offset = {}, 0
    with reading(archive) as stream, scratch.create() as copy:
        entries: Iterator[_Entry]
        if kind is Worksheet:
            entries = (_Entry(name, len(table), io.BytesIO(table)) for name, table in sheets(archive))
        elif stream.read(len(_ZIP)) == _ZIP:
            large = (entry for entry in _zip_entries(stream) if entry.size > decoding.HEAD_BYTES)
            texts = (
                e for e in large if _may_hold_text(e.path, e.content.read(decoding.HEAD_BYTES), encoding)
            )
            _require_room(scratch, sum(entry.size for entry in texts))
            entries = _zip_entries(stream)
        else:
            entries = _tar_entries(stream)
        for path, size, content, own_offset in entries:
            if own_offset is not None:
                members[path] = kind(archive, path, archive, own_offset, size)
                continue
            head = content.read(decoding.HEAD_BYTES)
            copy.write(head)  # Of what is not text, this is enough for it to be examined and skipped.
            if len(head) < size and _may_hold_text(path, head, encoding):
                _require_room(scratch, size)
                shutil.copyfileobj(content, copy)
            members[path] = kind(archive, path, scratch, offset, content.tell())
            offset += content.tell()
    return list(members.values())


def _may_hold_text(path: str, head: bytes, encoding: str | None) -> bool:
    is_document = ending_of(path) in ("pdf", *WORKBOOK_ENDINGS)
    is_container = head.startswith((PARQUET, PDF, _ZIP)) or _TAR.match(head) or compression_of(head)
    text = decoding.decoded(head, decoding.encoding_of(head, encoding))
    return bool(is_document or is_container) or decoding.is_text(text)


def _require_room(scratch: Location, size: int) -> None:
    """Half of the room is left, since the run needs about as much again."""
    if isinstance(scratch, LocalLocation) and 2 * size > (
        free := shutil.disk_usage(scratch.path.parent).free
    ):
        raise Malformed(
            f"needs {2 * size >> 20:,} MiB to be unpacked and read, and the run's disk has {free >> 20:,}. "
            "Make room, or choose another --out"
        )


def _zip_entries(stream: BinaryIO) -> Iterator[_Entry]:
    try:
        zipped = zipfile.ZipFile(stream)
        if _OFFICE_MEMBERS.intersection(zipped.namelist()):
            raise Unsuitable("is an office document. Save it as .docx, .xlsx or PDF")
        for member in zipped.infolist():
            # zipfile lets an entry with a damaged length swallow the next ones.
            if member.header_offset < 0 or _ZIP_ENTRY in member.comment:
                raise Damaged("its directory is faulty")
            content = zipped.open(member)
            if not member.filename.endswith("/"):
                yield _Entry(member.filename.replace("\\", "/"), member.file_size, content)
    except RuntimeError:
        raise Malformed("is encrypted, or packed by a rare method. Unpack it first") from None
    except ValueError as error:
        raise Damaged(error) from None


def _tar_entries(stream: BinaryIO) -> Iterator[_Entry]:
    """Links are left out, since what they lead to counts once."""
    content, compression = unpacking(stream)
    mode: Any = "r|" if compression else "r:"
    # Escapes keep apart the names that are not UTF-8. Reading past zeros finds tars that were joined.
    with tarfile.open(
        None, mode, content, tarinfo=_Header, errors="backslashreplace", ignore_zeros=True
    ) as tar:
        end = 0
        for member in tar:
            end = tar.offset
            if member.isfile() and (own := tar.extractfile(member)):
                offset = None if compression or member.issparse() else member.offset_data
                yield _Entry(member.name.removeprefix("./"), member.size, own, offset)
        if tar.offset == end:
            raise Damaged("no end of a tar archive")


class _Header(tarfile.TarInfo):
    """tarfile passes over a damaged header in silence."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(tar)
        except (tarfile.InvalidHeaderError, tarfile.TruncatedHeaderError) as error:  # type: ignore[attr-defined]
            raise Damaged(error) from None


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

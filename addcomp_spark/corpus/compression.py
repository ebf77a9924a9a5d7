"""A file's bytes, unpacked if its first bytes say that it is gzip, bzip2, xz or zstd."""

import errno
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, Protocol

import pyzstd
import xz

from addcomp_spark.corpus import bzip2
from addcomp_spark.errors import InputError

PIECE_BYTES = 1 << 20
SIGNATURE_BYTES = 10
SUFFIX = r"\.(gz|bz2|xz|zstd?)"

_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
# Not Python's bz2 and lzma, nor xopen, which take a damaged second stream for the end of the file.
_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    "gzip": gzip.open,
    "bzip2": lambda stream: io.BufferedReader(bzip2.Bzip2Reader(stream)),
    "xz": xz.open,
    # The window of `zstd --long=31`.
    "zstd": lambda stream: pyzstd.open(stream, level_or_option={pyzstd.DParameter.windowLogMax: 31}),
}
# Damage that has no exception of its own.
_DAMAGE_MESSAGES = (
    "negative seek",
    "Invalid data stream",  # bzip2 inside a zip
)


class Readable(Protocol):
    """A file on any file system, or inside an archive. ``str()`` gives the form to show to users."""

    @property
    def name(self) -> str: ...

    def open(self) -> BinaryIO: ...


class Damaged(Exception):
    """Packed bytes do not unpack. ``reading`` adds the file's name and the remedy."""


def ending_of(name: str) -> str:
    """In lower case, without its stop or that of its compression: `csv` for Notes.CSV.gz."""
    _, stop, ending = re.sub(f"{SUFFIX}$", "", name.lower()).rpartition(".")
    return ending if stop else ""


def read_whole(file: Readable, max_bytes: int) -> bytes:
    content = io.BytesIO()
    for piece in unpacked(file):
        content.write(piece)
        if content.tell() > max_bytes:
            raise InputError(
                f"{file} has more than {max_bytes >> 20} MiB, the limit for its format. Divide it."
            )
    return content.getvalue()


def unpacked(file: Readable, size: int = PIECE_BYTES) -> Iterator[bytes]:
    """The content in pieces of ``size`` bytes, but for the last."""
    with open_unpacked(file) as content:
        while piece := content.read(size):
            yield piece


@contextmanager
def open_unpacked(file: Readable) -> Iterator[BinaryIO]:
    with reading(file) as stream:
        yield unpacking(stream)[0]


def unpacking(stream: BinaryIO) -> tuple[BinaryIO, str | None]:
    """The stream's content, and the name of its compression."""
    stream.seek(0)
    compression = compression_of(stream.read(SIGNATURE_BYTES))
    stream.seek(0)
    return _UNPACKERS[compression](stream) if compression else stream, compression


@contextmanager
def reading(file: Readable) -> Iterator[BinaryIO]:
    """The open file. What is wrong with it or with its compression becomes an ``InputError``."""
    try:
        with file.open() as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(f"{file} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{file} is a folder. Name a file.") from None
    except PermissionError:
        raise InputError(f"{file} may not be read. Check its permissions.") from None
    except Exception as error:
        if not _is_damage(error):
            raise  # A fault of the disk or the network may pass, so it is left for Spark to retry.
        raise InputError(f"{file} is truncated or damaged ({error}). Copy or download it again.") from None


def compression_of(start: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, start)), None)


def _is_damage(error: Exception) -> bool:
    faults = Damaged, EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, xz.XZError, pyzstd.ZstdError
    of_archives = zipfile.BadZipFile, tarfile.TarError
    # A damaged index leads to a seek before the file's start.
    is_bad_seek = getattr(error, "errno", None) == errno.EINVAL
    return isinstance(error, faults + of_archives) or is_bad_seek or str(error).startswith(_DAMAGE_MESSAGES)

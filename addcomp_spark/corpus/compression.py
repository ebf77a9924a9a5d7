"""A file's bytes, unpacked if its first bytes say that it is gzip, bzip2, xz or zstd."""

import errno
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, Protocol

import pyarrow as pa
import pyzstd
import xz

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
# Not Python's bz2 and lzma, which take a damaged second stream for the end of the file.
_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    "gzip": gzip.open,
    "bzip2": lambda stream: pa.CompressedInputStream(stream, "bz2"),
    "xz": xz.open,
    # The window of `zstd --long=31`.
    "zstd": lambda stream: pyzstd.open(stream, level_or_option={pyzstd.DParameter.windowLogMax: 31}),
}
# Damage that has no exception of its own.
_DAMAGE_MESSAGES = (
    "bz2 decompress failed",
    "Truncated compressed stream",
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


def ending_of(file: Readable) -> str:
    """In lower case, without its stop or that of its compression: `csv` for Notes.CSV.gz."""
    _, stop, ending = re.sub(f"{SUFFIX}$", "", file.name.lower()).rpartition(".")
    return ending if stop else ""


def compression_of(file: Readable) -> str | None:
    with reading(file) as stream:
        return _compression(stream)


def unpacked(file: Readable, size: int = PIECE_BYTES) -> Iterator[bytes]:
    """The content in pieces of ``size`` bytes, but for the last."""
    with open_unpacked(file) as content:
        while piece := content.read(size):
            yield piece


@contextmanager
def open_unpacked(file: Readable) -> Iterator[BinaryIO]:
    with reading(file) as stream:
        compression = _compression(stream)
        yield _UNPACKERS[compression](stream) if compression else stream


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


def _compression(stream: BinaryIO) -> str | None:
    start = stream.read(SIGNATURE_BYTES)
    stream.seek(0)
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, start)), None)


def _is_damage(error: Exception) -> bool:
    faults = Damaged, EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, xz.XZError, pyzstd.ZstdError
    # A damaged index leads to a seek before the file's start.
    is_bad_seek = getattr(error, "errno", None) == errno.EINVAL
    return isinstance(error, faults) or is_bad_seek or str(error).startswith(_DAMAGE_MESSAGES)

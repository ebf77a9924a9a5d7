"""From bytes to text with line feeds, and the report of bytes that do not decode."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

import charset_normalizer
import pyarrow as pa
from charset_normalizer.utils import identify_sig_or_bom

from addcomp_spark.corpus.compression import Readable, open_unpacked, unpacked
from addcomp_spark.errors import InputError
from addcomp_spark.storage.locate import PathLike, locate

UTF8 = "utf-8"
HEAD_BYTES = 1 << 16
# Stands for bytes that do not decode. As a lone surrogate, no valid text holds it.
UNDECODED = "\udcff"

_WITHOUT_MARK = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_MARK_FAULTS = "addcomp-mark"
codecs.register_error(_MARK_FAULTS, lambda error: (UNDECODED, error.end))  # type: ignore[attr-defined]


def read_text(path: PathLike) -> str:
    """A small file of the user's, such as a phrase list or a data set, however it was saved."""
    file = locate(path)
    encoding = encoding_of(next(unpacked(file, HEAD_BYTES), b""))
    text, damaged = cleaned(b"".join(recoded(file, encoding, HEAD_BYTES)))
    if damaged:
        raise InputError(f"{describe_damage(file, encoding)}. Save it as UTF-8.")
    return text.decode()


def encoding_of(head: bytes, given: str | None = None) -> str:
    """The Unicode encoding that a file's first bytes show, or else the given encoding, or else UTF-8."""
    mark, _ = identify_sig_or_bom(head)
    if mark in ("utf_16", "utf_32"):
        return codecs.lookup(mark).name
    sample = head if len(head) < HEAD_BYTES else _whole_characters(head)
    candidates = ["ascii", "utf_8", *(name for name in _WITHOUT_MARK if _may_be_in(name, sample))]
    found = charset_normalizer.from_bytes(
        sample, cp_isolation=candidates, threshold=1, preemptive_behaviour=False
    ).best()
    if found and found.encoding != "ascii":
        return codecs.lookup(found.encoding).name
    # Python reads these two only after a byte-order mark.
    return f"{given}-le" if given in ("utf-16", "utf-32") else given or UTF8


def read_lines(file: Readable, encoding: str) -> Iterator[str]:
    """The lines of a file of any size, with their line feeds. Faulty bytes become ``UNDECODED``."""
    with _open_text(file, encoding) as text:
        yield from text


def recoded(file: Readable, encoding: str, size: int) -> Iterator[bytes]:
    """The file as UTF-8, ``size`` characters at a time. Faulty bytes stay faulty, for ``cleaned`` to find."""
    with _open_text(file, encoding) as text:
        while piece := text.read(size):
            yield piece.encode(UTF8, "surrogateescape")


def decoded_head(head: bytes, encoding: str) -> str:
    """Without a last character that is cut off. Faulty bytes become ``UNDECODED``."""
    text = as_text(io.BytesIO(head), encoding).read()
    return text.removesuffix(UNDECODED).replace("\ufeff", "").removesuffix("\x1a")


def cleaned(lines: bytes) -> tuple[bytes, int]:
    """Whole lines as valid UTF-8 with line feeds, and how many of them held bytes that were replaced."""
    if b"\r" in lines:
        lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files that were joined with `cat` have byte-order marks in the middle. DOS ends a file with 0x1A.
    lines = lines.replace(codecs.BOM_UTF8, b"").removesuffix(b"\x1a")
    if _is_utf8(lines):
        return lines, 0
    text = lines.decode(UTF8, _MARK_FAULTS)
    return text.replace(UNDECODED, "\ufffd").encode(), sum(UNDECODED in line for line in text.split("\n"))


def describe_damage(file: Readable, encoding: str) -> str:
    """Read the whole file, to say how many of its lines do not decode."""
    numbers = (number for number, line in enumerate(read_lines(file, encoding), 1) if UNDECODED in line)
    first, count = next(numbers, 1), 1 + sum(1 for _ in numbers)
    lines = f"1 line (line {first:,})" if count == 1 else f"{count:,} lines (the first is line {first:,})"
    return f"{file} has bytes that are not {encoding.upper()} in {lines}"


def _may_be_in(wide_encoding: str, sample: bytes) -> bool:
    """Almost any bytes are valid in it, in either byte order. But only its own text has spaces or lines."""
    if b"\0" not in sample:  # Which spares most files the decoding.
        return False
    text = sample.decode(wide_encoding, "replace")
    return " " in text or "\n" in text or text.isascii()


def _is_utf8(content: bytes) -> bool:
    """Several times as quick as decoding it."""
    try:
        pa.array([content], pa.large_binary()).cast(pa.large_utf8())
    except pa.ArrowInvalid:
        return False
    return True


def _whole_characters(head: bytes) -> bytes:
    """Up to a place that is between two characters in every Unicode encoding."""
    ends = (end for end in range(len(head) // 4 * 4, 0, -4) if head[end - 1] in b"\0\n ")
    return head[: next(ends, None)]


@contextmanager
def _open_text(file: Readable, encoding: str) -> Iterator[TextIO]:
    with open_unpacked(file) as content, as_text(content, encoding) as text:
        yield text


def as_text(content: BinaryIO, encoding: str) -> TextIO:
    """Without a first byte-order mark. Faulty bytes become ``UNDECODED``."""
    return io.TextIOWrapper(content, "utf-8-sig" if encoding == UTF8 else encoding, _MARK_FAULTS)

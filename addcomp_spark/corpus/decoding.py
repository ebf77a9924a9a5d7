"""From bytes to text with line feeds, and the report of bytes that do not decode."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, TextIO

import pyarrow as pa
from charset_normalizer.utils import identify_sig_or_bom

from addcomp_spark.corpus.compression import Readable, open_unpacked, unpacked
from addcomp_spark.errors import InputError
from addcomp_spark.storage.locate import PathLike, locate

UTF8 = "utf-8"
HEAD_BYTES = 1 << 16
# A task holds a line several times over. This admits text8, which is one line of 100 MB.
MAX_LINE_BYTES = 128 << 20
# Stands for bytes that do not decode. As a lone surrogate, no valid text holds it.
UNDECODED = "\udcff"

_WITHOUT_MARK = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_MARK_FAULTS = "addcomp-mark"
codecs.register_error(_MARK_FAULTS, lambda error: (UNDECODED, error.end))  # type: ignore[attr-defined]


def read_text(path: PathLike) -> str:
    """A small file of the user's, such as a phrase list or a data set, however it was saved."""
    file = locate(path)
    content = b"".join(unpacked(file))
    encoding = encoding_of(content[:HEAD_BYTES])
    if UNDECODED in (text := decoded(content, encoding)):
        raise InputError(f"{describe_damage(file, encoding)}. Save it as UTF-8.")
    return text


def encoding_of(head: bytes, given: str | None = None) -> str:
    """The Unicode encoding that a file's first bytes show, or else the given encoding, or else UTF-8."""
    mark, _ = identify_sig_or_bom(head)
    if mark in ("utf_8", "utf_16", "utf_32"):
        return codecs.lookup(mark).name
    if b"\0" in head:  # As in UTF-16 and UTF-32 without a mark, of which only the right one shows spaces.
        sample = head[: len(head) // 4 * 4]
        wide = [name for name in _WITHOUT_MARK if _is_spaced_text(sample.decode(name, "replace"))]
        if wide:
            return wide[0]
    with suppress(UnicodeDecodeError):
        if not codecs.utf_8_decode(head, "strict", len(head) < HEAD_BYTES)[0].isascii():
            return UTF8
    # Python reads these two only after a byte-order mark.
    return f"{given}-le" if given in ("utf-16", "utf-32") else given or UTF8


def is_text(text: str) -> bool:
    """Random bytes hold 8% of control characters. Text may hold a stray one."""
    return len(_CONTROLS.findall(text)) <= max(1, len(text) // 100)


def read_lines(file: Readable, encoding: str) -> Iterator[str]:
    """The lines of a file of any size, with their line feeds. Faulty bytes become ``UNDECODED``."""
    with open_unpacked(file) as content, as_text(content, encoding) as text:
        yield from limited_lines(text, file)


def limited_lines(text: TextIO, name: object) -> Iterator[str]:
    while line := text.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            raise refuse_long_line(name)
        yield line


def refuse_long_line(name: object) -> InputError:
    return InputError(
        f"{name} has a line or record of more than {MAX_LINE_BYTES >> 20:,} MiB, which is the limit. "
        "Break it into lines, or check --format."
    )


def recoded(file: Readable, encoding: str, size: int) -> Iterator[bytes]:
    """The file as UTF-8, ``size`` characters at a time. Faulty bytes stay faulty, for ``cleaned`` to find."""
    with open_unpacked(file) as content, as_text(content, encoding) as text:
        while piece := text.read(size):
            yield piece.encode(UTF8, "surrogateescape")


def decoded(content: bytes, encoding: str) -> str:
    """With line feeds. Faulty bytes become ``UNDECODED``."""
    return as_text(io.BytesIO(content), encoding).read().replace("\ufeff", "").removesuffix("\x1a")


def cleaned(lines: bytes) -> tuple[bytes, int]:
    """Whole lines as valid UTF-8 with line feeds, and how many of them held bytes that were replaced."""
    if b"\r" in lines:
        lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files that were joined with `cat` have byte-order marks in the middle. DOS ends a file with 0x1A.
    lines = lines.replace(codecs.BOM_UTF8, b"").removesuffix(b"\x1a")
    with suppress(pa.ArrowInvalid):  # Arrow checks UTF-8 several times as fast as Python decodes it.
        pa.array([lines], pa.large_binary()).cast(pa.large_utf8())
        return lines, 0
    text = lines.decode(UTF8, _MARK_FAULTS)
    return text.replace(UNDECODED, "\ufffd").encode(), sum(UNDECODED in line for line in text.split("\n"))


def describe_damage(file: Readable, encoding: str) -> str:
    """Read the whole file, to say how many of its lines do not decode."""
    numbers = (number for number, line in enumerate(read_lines(file, encoding), 1) if UNDECODED in line)
    first, count = next(numbers, 1), 1 + sum(1 for _ in numbers)
    lines = f"1 line (line {first:,})" if count == 1 else f"{count:,} lines (the first is line {first:,})"
    return f"{file} has bytes that are not {encoding.upper()} in {lines}"


def refuse_damage(file: Readable, encoding: str) -> InputError:
    return InputError(
        f"{describe_damage(file, encoding)}. Name its encoding, as in --encoding cp1252, or pass "
        f"--encoding {encoding} to replace the faulty bytes and go on."
    )


def _is_spaced_text(text: str) -> bool:
    """Almost any bytes decode as UTF-16, but only its own text has many spaces or lines."""
    return is_text(text) and (text.isascii() or 200 * (text.count(" ") + text.count("\n")) > len(text))


def as_text(content: BinaryIO, encoding: str) -> TextIO:
    """Without a first byte-order mark. Faulty bytes become ``UNDECODED``."""
    return io.TextIOWrapper(content, "utf-8-sig" if encoding == UTF8 else encoding, _MARK_FAULTS)

"""What one file holds, judged by its first bytes: compression, encoding and format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.archives import ZIP, Member, is_archive
from addcomp_spark.corpus.compression import SIGNATURE_BYTES, SUFFIX, Readable, compression_of, unpacked
from addcomp_spark.corpus.formats import find_format
from addcomp_spark.corpus.formats.base import Format, Head, Malformed, Unsuitable, no_lemmas
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.listing import InputFile
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.errors import InputError
from addcomp_spark.text.spacing import is_unspaced

_USUAL_COMPRESSION_RATIO = 4
_LONGEST_JSON_HEAD = 64 << 20
_JSON_RECORD_END = re.compile(rb'\}[\s\0,]+\{[\s\0]*"')
_DUMP_INDEX = re.compile(r"-multistream-index\d*\.txt")
_PACKED_NAME = re.compile(rf"({SUFFIX}|\.zip|\.tar|\.tgz|\.parquet)$", re.IGNORECASE)
_PARQUET = b"PAR1\x15"
_OTHER_ARCHIVE = re.compile(rb"7z\xbc\xaf|Rar!\x1a")
_NOT_TEXT = re.compile(rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|\{\\rtf")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Source:
    file: Readable
    size: int
    compression: str | None
    encoding: str
    # Whether its bytes can be cut as they are: UTF-8 with line feeds.
    is_native: bool
    format: Format
    is_unspaced: bool = False

    @property
    def text_bytes(self) -> int:
        """An estimate of the unpacked size."""
        if isinstance(self.format, Parquet):
            return sum(self.format.group_sizes)
        return self.size * (_USUAL_COMPRESSION_RATIO if self.compression else 1)


@dataclass(frozen=True)
class Archive:
    """A zip or tar file, whose members are examined in their turn."""

    file: Readable


def examine(file: InputFile | Member, options: CorpusOptions) -> Source | Archive | str:
    """How to read the file, or why it is skipped."""
    readable = file if isinstance(file, Member) else file.location
    with blaming(readable):
        try:
            return _examine(readable, file.size, options)
        except Unsuitable as reason:
            if isinstance(file, InputFile) and file.named:
                raise
            return str(reason)


@contextmanager
def blaming(file: object) -> Iterator[None]:
    """Put the file's name to what a format finds wrong with it."""
    try:
        yield
    except Unsuitable as error:
        raise InputError(f"{file} {error}.") from None
    except Malformed as error:
        line = f", line {error.line:,}," if error.line else ""
        raise InputError(f"{file}{line} {error}.") from None


def refuse_damage(file: Readable, encoding: str) -> InputError:
    return InputError(
        f"{decoding.describe_damage(file, encoding)}. Name its encoding, as in --encoding cp1252, or pass "
        f"--encoding {encoding} to replace the faulty bytes and go on."
    )


def _examine(file: Readable, size: int, options: CorpusOptions) -> Source | Archive | str:
    if _DUMP_INDEX.search(file.name):
        return "is the index of a wiki's dump"
    start, is_whole = _first_bytes(file)
    if not start:
        return "is empty"
    compression = compression_of(file)
    if compression and start.startswith((ZIP, _PARQUET)):  # These are read from their ends.
        raise Malformed(f"is a zip or Parquet file inside {compression}. Unpack it")
    if is_archive(file, start):
        return "is an archive inside an archive. Unpack it" if isinstance(file, Member) else Archive(file)
    if start.startswith(_PARQUET) or options.format == Parquet.name:
        reader = _reader(Parquet, Head(file, "", is_whole), options)
        return Source(file, size, None, decoding.UTF8, False, reader)
    encoding = decoding.encoding_of(start, options.encoding)
    text = decoding.decoded_head(start, encoding)
    head = Head(file, text.replace(decoding.UNDECODED, "\ufffd"), is_whole)
    if is_whole and not text.strip():
        return "is empty"
    _require_text(start, head, compression)
    reader = _reader(find_format(head, options), head, options)
    if options.encoding is None and decoding.UNDECODED in text:
        raise refuse_damage(file, encoding)
    is_native = encoding == decoding.UTF8 and (b"\n" in start or b"\r" not in start)
    return Source(file, size, compression, encoding, is_native, reader, is_unspaced(head.text))


def _reader(format_: type[Format], head: Head, options: CorpusOptions) -> Format:
    reader = format_.for_file(head, options)
    if options.lemmas and not reader.has_lemmas:
        raise no_lemmas(options)
    return reader


def _first_bytes(file: Readable) -> tuple[bytes, bool]:
    """The head, and whether it is the whole file. JSON's is extended to hold its first record."""
    pieces = unpacked(file, decoding.HEAD_BYTES)
    head = [next(pieces, b"")]
    is_json = re.match(rb'[^{]{0,20}\{[\s\0]*"', head[0])
    for piece in pieces:
        is_longest = len(head) * decoding.HEAD_BYTES > _LONGEST_JSON_HEAD
        if not is_json or is_longest or _JSON_RECORD_END.search(head[-1]):
            return b"".join(head), False
        head.append(piece)
    return b"".join(head), True


def _require_text(start: bytes, head: Head, compression: str | None) -> None:
    if _OTHER_ARCHIVE.match(start):
        raise Unsuitable("is a 7z or RAR archive. Unpack it")
    # Random bytes hold 8% of control characters. Text may hold a stray one.
    is_binary = _NOT_TEXT.match(start) or len(_CONTROLS.findall(head.text)) > max(1, len(head.text) // 100)
    belies_its_name = _PACKED_NAME.search(head.file.name) and not compression
    if belies_its_name and (is_binary or len(start) < SIGNATURE_BYTES):
        raise Malformed("is damaged: it does not start as its name says. Copy or download it again")
    if is_binary:
        raise Unsuitable("is not text. Convert it to a format of docs/corpora.md, or name its --encoding")

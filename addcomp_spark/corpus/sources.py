"""What one file holds, judged by its name and its first bytes: compression, encoding and format."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import xxhash
from charset_normalizer.utils import any_specified_encoding

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.archives import PARQUET, PDF, Member, Worksheet, is_archive
from addcomp_spark.corpus.compression import SIGNATURE_BYTES, SUFFIX, Readable, reading, unpacking
from addcomp_spark.corpus.formats import find_format, format_by_ending
from addcomp_spark.corpus.formats.base import Format, Head, Malformed, Unsuitable, no_lemmas
from addcomp_spark.corpus.formats.messages import Mail
from addcomp_spark.corpus.formats.office import Excel
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.pdf import Pdf
from addcomp_spark.corpus.formats.plain import Lines, Wrapped
from addcomp_spark.corpus.formats.word import Word
from addcomp_spark.corpus.listing import InputFile
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.wrapping import is_wrapped
from addcomp_spark.engine.base import Result
from addcomp_spark.errors import InputError

_USUAL_COMPRESSION_RATIO = 4
_MAX_JSON_HEAD = 64 << 20
_JSON_START = re.compile(rb'[^{]{0,20}\{[\s\0]*"')
_JSON_RECORD_END = re.compile(rb'\}[\s\0,]+\{[\s\0]*"')
_DUMP_INDEX = re.compile(r"-multistream-index\d*\.txt")
_PACKED_NAME = re.compile(rf"({SUFFIX}|\.zip|\.tar|\.tgz|\.parquet)$", re.IGNORECASE)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a")


@dataclass(frozen=True)
class Source:
    file: Readable
    size: int
    compression: str | None
    encoding: str
    # Whether its bytes can be cut as they are: UTF-8 with line feeds.
    is_native: bool
    format: Format
    # Of its first unpacked bytes, by which copies are found.
    head_hash: int = 0

    @property
    def text_bytes(self) -> int:
        """An estimate of the unpacked size."""
        if isinstance(self.format, Parquet):
            return sum(self.format.group_sizes)
        return self.size * (_USUAL_COMPRESSION_RATIO if self.compression else 1)


@dataclass(frozen=True)
class Archive:
    """A zip or tar file or a workbook, whose members are examined in their turn."""

    file: Readable


def examine(file: InputFile | Member, options: CorpusOptions) -> Source | Archive | str:
    """How to read the file, or why it is skipped."""
    return or_reason(file, lambda: _examine(readable(file), file.size, options))


def readable(file: InputFile | Member) -> Readable:
    return file if isinstance(file, Member) else file.location


def or_reason(file: InputFile | Member, attempt: Callable[[], Result]) -> Result | str:
    """The attempt's result, or why the file is skipped. One that the user named is refused instead."""
    with blaming(readable(file)):
        try:
            return attempt()
        except Unsuitable as reason:
            if file.named:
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


def _examine(file: Readable, size: int, options: CorpusOptions) -> Source | Archive | str:
    if _DUMP_INDEX.search(file.name):
        return "is the index of a wiki's dump"
    start, is_whole, compression = _first_bytes(file)
    if not start:
        return "is empty"
    head, encoding = Head(file, "", is_whole), decoding.UTF8
    format_ = _binary_format(file, start, options)
    if format_ is Parquet and compression:  # It is read from its end.
        raise Malformed(f"is a Parquet file inside {compression}. Unpack it")
    if format_ is None:
        if is_archive(file, start, compression):
            return Archive(file)
        encoding = decoding.encoding_of(start, _declared_encoding(start) or options.encoding)
        text = decoding.decoded(start, encoding).removesuffix(decoding.UNDECODED)  # It may be cut there.
        if is_whole and not text.strip():
            return "is empty"
        head = Head(file, text.replace(decoding.UNDECODED, "\ufffd"), is_whole)
        format_ = Excel if isinstance(file, Worksheet) else find_format(head, options)
        _require_text(start, head, compression)
        if options.encoding is None and decoding.UNDECODED in text and format_ is not Mail:
            raise decoding.refuse_damage(file, encoding)
    reader = (format_ or (Wrapped if is_wrapped(head.text) else Lines)).for_file(head, options)
    if options.lemmas and not reader.has_lemmas:
        raise no_lemmas(options)
    is_native = bool(head.text) and encoding == decoding.UTF8 and (b"\n" in start or b"\r" not in start)
    head_hash = xxhash.xxh3_64_intdigest(start)
    return Source(file, size, compression, encoding, is_native, reader, head_hash)


def _binary_format(file: Readable, start: bytes, options: CorpusOptions) -> type[Format] | None:
    if start.startswith(PARQUET) or options.format == Parquet.name:
        return Parquet
    if start.startswith(PDF):
        return Pdf
    by_ending = format_by_ending(file)
    return next((kind for kind in (Pdf, Word) if kind is by_ending or kind.name == options.format), None)


def _declared_encoding(start: bytes) -> str | None:
    """That of an XML declaration or of HTML's <meta>. As in a browser, Latin-1 means Windows-1252."""
    declared = any_specified_encoding(start[:2048]) if start.lstrip().startswith(b"<") else None
    if declared in ("latin_1", "ascii"):
        return "cp1252"
    return None if not declared or declared.startswith("utf") else declared


def _first_bytes(file: Readable) -> tuple[bytes, bool, str | None]:
    """The head, whether it is the whole file, and the compression. JSON's head holds its first record."""
    with reading(file) as stream:
        content, compression = unpacking(stream)
        head = [content.read(decoding.HEAD_BYTES)]
        is_json = _JSON_START.match(head[0])
        while piece := content.read(decoding.HEAD_BYTES):
            is_longest = len(head) * decoding.HEAD_BYTES > _MAX_JSON_HEAD
            if not is_json or is_longest or _JSON_RECORD_END.search(head[-1]):
                break
            head.append(piece)
    return b"".join(head), not piece, compression


def _require_text(start: bytes, head: Head, compression: str | None) -> None:
    is_binary = _PICTURE.match(start) or not decoding.is_text(head.text)
    belies_its_name = _PACKED_NAME.search(head.file.name) and not compression
    if belies_its_name and (is_binary or len(start) < SIGNATURE_BYTES):
        raise Malformed("is damaged: it does not start as its name says. Copy or download it again")
    if is_binary:
        raise Unsuitable("is not text. Convert it to a format of docs/corpora.md, or name its --encoding")

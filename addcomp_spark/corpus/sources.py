"""What one file holds, judged by its first bytes: compression, encoding and format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.compression import compression_of, unpacked
from addcomp_spark.corpus.formats import FORMATS
from addcomp_spark.corpus.formats.base import Format, Head, Malformed, Unsuitable, no_lemmas
from addcomp_spark.corpus.formats.columns import Table
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.plain import Lines, Punctuation, Wrapped
from addcomp_spark.corpus.listing import InputFile
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.spacing import is_unspaced
from addcomp_spark.corpus.wrapping import is_wrapped
from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Location

_USUAL_COMPRESSION_RATIO = 4
_LONGEST_JSON_HEAD = 64 << 20
_JSON_RECORD_END = re.compile(rb'\}[\s\0,]+\{[\s\0]*"')
_ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", re.DOTALL)
_NOT_TEXT = re.compile(rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|\{\\rtf")
_JSON_LISTS = re.compile(r'\s*(\[\s*)+"(?:[^"\\\n]|\\.)*+("\s*(,\s*"|\]\s*([,\[\]]|\Z))|\\?\Z)')
_OTHER_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html[\s>]|svg\s)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    file: Location
    size: int
    compression: str | None
    encoding: str
    # Whether its bytes can be cut as they are: UTF-8 with line feeds.
    is_native: bool
    format: Format
    # Set for a file without markup, until the whole corpus has shown whether it is raw text or tokens.
    punctuation: Punctuation | None = None
    is_unspaced: bool = False

    @property
    def text_bytes(self) -> int:
        """An estimate of the unpacked size."""
        if isinstance(self.format, Parquet):
            return sum(self.format.group_sizes)
        return self.size * (_USUAL_COMPRESSION_RATIO if self.compression else 1)


def examine(file: InputFile, options: CorpusOptions) -> Source | str:
    """How to read the file, or why it is skipped."""
    with blaming(file.location):
        try:
            found = _examine(file, options)
        except Unsuitable as reason:
            if file.named:
                raise
            return str(reason)
        if options.lemmas and isinstance(found, Source) and not found.format.has_lemmas:
            raise no_lemmas(options)
        return found


@contextmanager
def blaming(file: object) -> Iterator[None]:
    """Put the file's name to what a format finds wrong with it."""
    try:
        yield
    except (Unsuitable, Malformed) as error:
        raise InputError(f"{file} {error}.") from None


def refuse_damage(file: Location, encoding: str) -> InputError:
    return InputError(
        f"{decoding.describe_damage(file, encoding)}. Name its encoding, as in --encoding cp1252, or pass "
        f"--encoding {encoding} to replace the faulty bytes and go on."
    )


def _examine(file: InputFile, options: CorpusOptions) -> Source | str:
    location = file.location
    start, is_whole = _first_bytes(location)
    encoding = decoding.encoding_of(start, options.encoding)
    text = decoding.cleaned(b"".join(decoding.as_utf8([start], encoding)))[0].decode()
    head = Head(location, text, is_whole)
    if is_whole and not text.strip():
        return "is empty"
    if Parquet.recognises(head, options) or options.format == Parquet.name:
        return Source(location, file.size, None, decoding.UTF8, False, Parquet.for_file(head, options))
    _require_text(start, text)
    format_ = _named_or_recognised(head, options)
    reader = (format_ or (Wrapped if is_wrapped(text) else Lines)).for_file(head, options)
    if options.encoding is None and not decoding.is_valid(start, encoding):
        raise refuse_damage(location, encoding)
    is_native = encoding == decoding.UTF8 and (b"\n" in start or b"\r" not in start)
    punctuation = None
    if format_ is None and options.format == AUTO:
        # Each file has a say in proportion to its size.
        punctuation = Punctuation.of(text, 1 if is_whole else max(1, file.size / len(start)))
    compression = compression_of(location)
    return Source(
        location, file.size, compression, encoding, is_native, reader, punctuation, is_unspaced(text)
    )


def _first_bytes(file: Location) -> tuple[bytes, bool]:
    """The head, and whether it is the whole file. JSON's is extended to hold its first record."""
    pieces = unpacked(file, decoding.HEAD_BYTES)
    head = [next(pieces, b"")]
    is_json = re.match(rb'[^{]{0,20}\{[\s\0]*"', head[0])
    for piece in pieces:
        if (
            not is_json
            or _JSON_RECORD_END.search(head[-1])
            or len(head) * decoding.HEAD_BYTES > _LONGEST_JSON_HEAD
        ):
            return b"".join(head), False
        head.append(piece)
    return b"".join(head), True


def _require_text(start: bytes, text: str) -> None:
    if _ARCHIVE.match(start):
        raise Unsuitable("is an archive or an office document. Unpack it, or save it as text")
    if _NOT_TEXT.match(start) or decoding.is_binary(text):
        raise Unsuitable("is not text. Convert it to one of the formats in docs/corpora.md")


def _named_or_recognised(head: Head, options: CorpusOptions) -> type[Format] | None:
    """None for text without markup."""
    if options.text_column and options.format in ("text", "tokens"):  # The format is that of the cells.
        tables = (format_ for format_ in FORMATS.values() if issubclass(format_, Table))
        return next(
            (table for table in tables if table.recognises(head, options)), FORMATS.get(options.format)
        )
    if options.format != AUTO:
        return FORMATS.get(options.format)
    found = next((format_ for format_ in FORMATS.values() if format_.recognises(head, options)), None)
    if found is None and _OTHER_MARKUP.match(head.text):
        raise Unsuitable("is XML or HTML of an unknown kind. Extract its text, or name its --format")
    if found is None and _JSON_LISTS.match(head.text):
        raise Unsuitable('is JSON with lists in place of objects. Write each text as a line {"text": ...}')
    return found

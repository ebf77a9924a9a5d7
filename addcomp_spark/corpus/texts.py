"""The user's own text, in order: the lines of a plain file, or the records of another."""

import io
import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.compression import Readable, open_unpacked
from addcomp_spark.corpus.formats.base import BLANK_LINE
from addcomp_spark.corpus.formats.cells import TableFormat
from addcomp_spark.corpus.listing import InputFile, list_files
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.passages import Passage
from addcomp_spark.corpus.sources import Archive, Source, examine
from addcomp_spark.corpus.splits import plan_batches
from addcomp_spark.corpus.survey import survey_corpus
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.errors import InputError
from addcomp_spark.progress import log
from addcomp_spark.storage.locate import locate
from addcomp_spark.text.markup import BREAK

STANDARD_INPUT = "-"
_PLAIN_FORMATS = ("tokens", "text", "lines", "wrapped")
_SENTENCE_END_OR_MARKUP = re.compile(rf" ?[\n{BREAK}][\s{BREAK}]*")


def read_texts(paths: Sequence[str], options: CorpusOptions) -> Iterator[str]:
    """A line keeps the carriage return of a CRLF. With the format `wrapped`, a paragraph is one text."""
    is_plain = options.format in (AUTO, *_PLAIN_FORMATS) and not options.text_column
    for path in paths:
        if path == STANDARD_INPUT and is_plain:
            yield from _plain(cast(io.BufferedReader, sys.stdin.buffer), "The standard input", options)
            continue
        with TemporaryDirectory() as scratch:
            if path == STANDARD_INPUT:
                path = str(Path(scratch, "standard input"))
                with open(path, "wb") as copy:
                    shutil.copyfileobj(sys.stdin.buffer, copy)
            for file in list_files([path], None).files:
                yield from _file(file, options, scratch)


def _file(file: InputFile, options: CorpusOptions, scratch: str) -> Iterator[str]:
    if options.format == AUTO and not options.text_column and file.location.name.lower().endswith(".txt"):
        options = replace(options, format="lines")
    found = examine(file, options)
    if isinstance(found, Source):
        yield from _source(found, options)
    elif isinstance(found, Archive):
        listing = list_files([file.location], None)
        for source in survey_corpus(listing, options, ThreadEngine(), locate(scratch)).sources:
            yield from _source(source, options)
    elif found == "is empty":  # It may have blank lines.
        yield from _plain_file(file.location, options)
    else:
        log.warning("Skipped %s, which %s", file.location, found)


def _source(source: Source, options: CorpusOptions) -> Iterator[str]:
    if source.format.name in _PLAIN_FORMATS:
        yield from _plain_file(source.file, options)
    elif isinstance(source.format, TableFormat):
        for passage in _passages(replace(source, format=replace(source.format, quotes_text=True))):
            yield from map(json.loads, filter(None, passage.lines.splitlines()))
    else:
        for passage in _passages(source):
            yield from _extracted(passage)


def _extracted(passage: Passage) -> Iterator[str]:
    """The records of a marked-up file. A blank line, which no term crosses, stands for each break."""
    for start, end in pairwise([*passage.text.offsets, None]):
        for section in BLANK_LINE.split(passage.lines[start:end].strip()):
            yield _SENTENCE_END_OR_MARKUP.sub("\n\n", section.decode()).strip()


def _passages(source: Source) -> Iterator[Passage]:
    splits = [split for batch in plan_batches([source], cores=1) for split in batch.splits]
    for split in sorted(splits, key=lambda split: split.part or 0):
        yield from split.passages()


def _plain_file(file: Readable, options: CorpusOptions) -> Iterator[str]:
    with open_unpacked(file) as content:
        yield from _plain(io.BufferedReader(cast(io.RawIOBase, content), decoding.HEAD_BYTES), file, options)


def _plain(stream: io.BufferedReader, name: object, options: CorpusOptions) -> Iterator[str]:
    head = stream.peek(decoding.HEAD_BYTES)
    text = cast(io.TextIOWrapper, decoding.as_text(stream, decoding.encoding_of(head, options.encoding)))
    # Where lines end with a line feed, a stray carriage return is only white space.
    text.reconfigure(newline=None if b"\r" in head and b"\n" not in head else "\n")
    lines = _checked(decoding.limited_lines(text, name), name, options)
    if options.format != "wrapped":
        return lines
    return ("\n".join(paragraph) for is_filled, paragraph in groupby(lines, _is_filled) if is_filled)


def _is_filled(line: str) -> bool:
    return bool(line.strip())


def _checked(lines: Iterable[str], name: object, options: CorpusOptions) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if decoding.UNDECODED in line:
            if options.encoding is None:
                raise InputError(
                    f"{name} has bytes that do not decode in line {number:,}. Name its encoding, as in "
                    "--encoding cp1252, or pass --encoding utf-8 to replace the faulty bytes and go on."
                )
            line = line.replace(decoding.UNDECODED, "\ufffd")
        yield line.removesuffix("\n")

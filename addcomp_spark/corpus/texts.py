"""Text in order, as a filter reads it: each line of a plain file, or each document of any other."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from tempfile import TemporaryDirectory
from typing import cast

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.formats.base import BLANK_LINE
from addcomp_spark.corpus.listing import list_files
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.sources import Source
from addcomp_spark.corpus.splits import plan_tasks
from addcomp_spark.corpus.survey import survey_corpus
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage.locate import locate

STANDARD_INPUT = "-"
_PLAIN_FORMATS = ("tokens", "lines", "wrapped")


def read_texts(paths: Sequence[str], options: CorpusOptions) -> Iterator[str]:
    """A document has a blank line between its sentences."""
    for path in paths:
        if path == STANDARD_INPUT:
            yield from _standard_input(options)
            continue
        with TemporaryDirectory() as scratch:
            survey = survey_corpus(list_files([path], None), options, ThreadEngine(), locate(scratch))
            for source in survey.sources:
                yield from (
                    _lines(source, options) if source.format.name in _PLAIN_FORMATS else _documents(source)
                )


def _lines(source: Source, options: CorpusOptions) -> Iterator[str]:
    return _checked(decoding.read_lines(source.file, source.encoding), str(source.file), options)


def _standard_input(options: CorpusOptions) -> Iterator[str]:
    stream = cast(BufferedReader, sys.stdin.buffer)
    encoding = decoding.encoding_of(stream.peek(decoding.HEAD_BYTES), options.encoding)
    return _checked(decoding.as_text(stream, encoding), "The standard input", options)


def _checked(lines: Iterable[str], name: str, options: CorpusOptions) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if decoding.UNDECODED in line:
            if options.encoding is None:
                raise InputError(
                    f"{name} has bytes that do not decode in line {number:,}. Name its encoding, as in "
                    "--encoding cp1252, or pass --encoding utf-8 to replace the faulty bytes and go on."
                )
            line = line.replace(decoding.UNDECODED, "\ufffd")
        yield line.removesuffix("\n")


def _documents(source: Source) -> Iterator[str]:
    splits = [split for task in plan_tasks([source], cores=1) for batch in task for split in batch.splits]
    for split in sorted(splits, key=lambda split: split.part or 0):
        for passage in split.passages():
            for document in filter(None, BLANK_LINE.split(passage.lines.strip())):
                yield document.decode().replace("\n", "\n\n")

"""Merge a run's terms in any text. Each line, or each record of a structured file, gives one line."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from addcomp_spark.api.terms import is_model_file, open_segmenter
from addcomp_spark.cli.terminal import visible
from addcomp_spark.cli.terms import add_filters
from addcomp_spark.corpus.options import AUTO, FORMAT_NAMES, CorpusOptions
from addcomp_spark.corpus.texts import STANDARD_INPUT, read_texts
from addcomp_spark.model.segmenter import Segmenter
from addcomp_spark.storage.exports import check_destination, open_export
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

# Inside a record.
_LINE_ENDS = re.compile(r"(?:\r?\n)+")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN|MODEL")
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders (default: standard input)"
    )
    add_filters(parser, "the best N (default: all)")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--format", choices=FORMAT_NAMES, default=AUTO, metavar="NAME", help="as for count")
    reading.add_argument("--text-column", metavar="NAME", help="as for count")
    reading.add_argument("--encoding", metavar="NAME", help="as for count")
    writing = parser.add_argument_group("writing")
    writing.add_argument(
        "--joiner", default="_", metavar="TEXT", help="what joins a term's words (default: _)"
    )
    writing.add_argument("--as-written", action="store_true", help="change nothing but the joins")
    writing.add_argument("--to", metavar="FILE", help="compressed if it ends in .gz, .bz2, .xz or .zst")
    writing.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    with _output(args) as stream:
        segmenter = open_segmenter(args.run, types=args.type, min_count=args.min_count, top=args.top)
        options = CorpusOptions(
            args.format, args.text_column, language=segmenter.rules.language, encoding=args.encoding
        )
        merge = (
            _as_json
            if args.json
            else partial(_as_written if args.as_written else _as_tokens, joiner=args.joiner)
        )
        is_watched = not args.to and sys.stdout.isatty()
        for text in read_texts(args.inputs or [STANDARD_INPUT], options):
            line = merge(segmenter, text)
            stream.write(f"{visible(line, sys.stdout) if is_watched else line}\n".encode(errors="replace"))
            if is_watched:
                stream.flush()


@contextmanager
def _output(args: argparse.Namespace) -> Iterator[BinaryIO]:
    if args.to in (None, "-"):
        yield sys.stdout.buffer
        return
    file = locate(args.to)
    check_destination(file, None if is_model_file(args.run) else RunStore.open(args.run), args.overwrite)
    with open_export(file) as stream:
        yield stream


def _as_tokens(segmenter: Segmenter, text: str, joiner: str) -> str:
    return " ".join([unit.replace(" ", joiner) for unit in segmenter.segment(text)])


def _as_written(segmenter: Segmenter, text: str, joiner: str) -> str:
    return _LINE_ENDS.sub(" ", segmenter.joined(text, joiner))


def _as_json(segmenter: Segmenter, text: str) -> str:
    text = text.removesuffix("\r")
    spans = [span._asdict() for span in segmenter.spans(text)]
    return json.dumps({"text": text, "segments": segmenter.segment(text), "spans": spans}, ensure_ascii=False)

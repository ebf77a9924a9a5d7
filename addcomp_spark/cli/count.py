"""Read a corpus, build its lexicon, and count the contexts of its words and bigrams into Parquet."""

import argparse
from typing import Any

from addcomp_spark.api.count import count_corpus
from addcomp_spark.cli.embed import show_alignments
from addcomp_spark.cli.info import show_sizes
from addcomp_spark.cli.output import emit, keywords
from addcomp_spark.corpus.options import FORMAT_NAMES, CorpusOptions
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser)
    add = parser.add_argument
    add("--kinds", metavar="KIND,...", default=",".join(KINDS), help="what to count (default: %(default)s)")
    add("--phrases", metavar="FILE", help="phrases, one a line, to count however rare they are")
    add("--update", action="store_true", help="bring the run up to date with a corpus that has changed")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="RUN", required=True, help="the run's folder, on any file system that Spark reaches")
    add("--min-count", metavar="N", type=int, help="the minimum count of a target (default: 0.02·√tokens)")
    add(
        "--window",
        metavar="W",
        type=int,
        default=DEFAULT_WINDOW,
        help="tokens on each side (default: %(default)s)",
    )
    add("--overwrite", action="store_true", help="replace stages that were made with other settings or input")
    _add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    def show(info: dict[str, Any]) -> None:
        show_sizes(info)
        if args.update:
            show_alignments(args.out)

    emit(args, count_corpus(**keywords(args)).info(), show)


def _add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="+", metavar="CORPUS", help="files, folders or globs; plain, packed, zip or tar"
    )
    add = parser.add_argument_group("reading the corpus").add_argument
    add(
        "--format",
        choices=FORMAT_NAMES,
        default=CorpusOptions.format,
        metavar="FORMAT",
        help=f"one of {', '.join(FORMAT_NAMES)} (default: auto, by each file's ending or signature)",
    )
    add("--text-column", metavar="NAME", help="a table's column of text, such as body, title,text or 2")
    add("--id-column", metavar="NAME", help="the column of the documents' ids (default: id or _id)")
    add("--metadata", metavar="FILE", help="a table of the documents' fields, by their ids or files' names")
    add("--lemmas", action="store_true", help="count the corpus's own lemmas (CoNLL-U, vertical, BNC)")
    add("--lemmatize", metavar="LANG", help="count dictionary forms in this language, such as en")
    add(
        "--language",
        default=CorpusOptions.language,
        metavar="LANG",
        help="whose rules split raw text into sentences (default: %(default)s)",
    )
    add("--keep-case", action="store_true", help="do not lower-case the text")
    add("--encoding", metavar="NAME", help="the encoding of files that are not Unicode, such as cp1252")
    add(
        "--sample",
        type=float,
        default=CorpusOptions.sample,
        metavar="FRACTION",
        help="read this share of the sentences, drawn at random",
    )
    add(
        "--seed",
        type=int,
        default=CorpusOptions.seed,
        metavar="N",
        help="for --sample (default: %(default)s)",
    )

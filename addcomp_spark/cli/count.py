"""Read a corpus, build its lexicon, and count the contexts of its words and bigrams into Parquet."""

import argparse
from typing import Any

from addcomp_spark.api.count import count_corpus
from addcomp_spark.cli.corpus_options import add_corpus_options, corpus_keywords
from addcomp_spark.cli.embed import show_alignments
from addcomp_spark.cli.info import show_sizes
from addcomp_spark.cli.output import emit
from addcomp_spark.counting.kinds import DEFAULT_WINDOW, KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser)
    add = parser.add_argument
    add("--kinds", metavar="KIND,...", default=",".join(KINDS), help="what to count (default: %(default)s)")
    add("--phrases", metavar="FILE", help="two-word phrases, one a line, to count however rare they are")
    add("--update", action="store_true", help="bring the run up to date with a corpus that has changed")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="RUN", required=True, help="the run's folder, on any file system that Spark reaches")
    add("--min-count", metavar="N", type=int, help="the least count of a target (default: 0.02·√tokens)")
    add(
        "--window",
        metavar="W",
        type=int,
        default=DEFAULT_WINDOW,
        help="tokens on each side (default: %(default)s)",
    )
    add("--overwrite", action="store_true", help="replace stages that were made with other settings or input")
    add_corpus_options(parser)


def count_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"kinds": args.kinds, "phrases": args.phrases, "update": args.update, **run_keywords(args)}


def run_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("min_count", "window", "overwrite")} | corpus_keywords(
        args
    )


def run(args: argparse.Namespace) -> None:
    def show(info: dict[str, Any]) -> None:
        show_sizes(info)
        if args.update:
            show_alignments(args.out)

    emit(args, count_corpus(args.corpus, args.out, **count_keywords(args)).info(), show)

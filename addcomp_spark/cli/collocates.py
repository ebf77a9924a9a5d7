"""List the words and terms that go with a word or a phrase, before and after it."""

import argparse
from typing import Any

from addcomp_spark.cli.concordance import TEXT_HELP, add_where, open_corpus, show_fillers
from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.exploring.collocates import DEFAULT_COLLOCATES, MEASURES, SIDES, collocates_in
from addcomp_spark.exploring.patterns import Pattern

_COLUMNS = [
    ("collocate", "text", ""),
    ("before", "before", ","),
    ("after", "after", ","),
    ("in all", "count", ","),
    ("logDice", "log_dice", ".2f"),
    ("log-likelihood", "llr", ",.0f"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("text", nargs="+", metavar="TEXT", help=TEXT_HELP)
    add_where(parser)
    add("--top", type=int, default=DEFAULT_COLLOCATES, metavar="N", help="how many; 0 is all (default: 20)")
    add("--by", choices=MEASURES, default="logdice", help="logDice (the default) or log-likelihood")
    add("--side", choices=SIDES, default="both", help="where the collocate stands (default: both)")
    add("--window", type=int, metavar="N", help="how many words away it may stand (default: the run's)")


def run(args: argparse.Namespace) -> None:
    corpus = open_corpus(args)
    pattern = Pattern.parse(corpus.store, " ".join(args.text))
    emit(args, collocates_in(corpus, pattern, args.top, args.by, args.side, args.window).to_pylist(), _show)
    if not args.json:
        show_fillers(corpus, pattern)


def _show(rows: list[dict[str, Any]]) -> None:
    if rows:
        print_table(rows, _COLUMNS)
    else:
        say("Nothing stands near it more often than by chance.")

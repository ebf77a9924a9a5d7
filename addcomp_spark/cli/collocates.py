"""List the words and terms that go with a word or a phrase, before and after it."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.exploring.collocates import DEFAULT_COLLOCATES, MEASURES, SIDES, find_collocates

_COLUMNS = [
    ("collocate", "text", ""),
    ("before", "before", ","),
    ("after", "after", ","),
    ("in the corpus", "count", ","),
    ("logDice", "log_dice", ".2f"),
    ("log-likelihood", "llr", ",.0f"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("text", nargs="+", metavar="TEXT", help="any word or phrase")
    add("--top", type=int, default=DEFAULT_COLLOCATES, metavar="N", help="how many; 0 is all (default: 20)")
    add("--by", choices=MEASURES, default="logdice", help="logDice (the default) or log-likelihood")
    add("--side", choices=SIDES, default="both", help="where the collocate stands (default: both)")
    add("--window", type=int, metavar="N", help="how many words away it may stand (default: the run's)")


def run(args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in ("top", "by", "side", "window")}
    emit(args, find_collocates(args.run, " ".join(args.text), **options).to_pylist(), _show)


def _show(rows: list[dict[str, Any]]) -> None:
    if rows:
        print_table(rows, _COLUMNS)
    else:
        say("Nothing stands near it more often than by chance.")

"""Make every figure and table of Tian, Okazaki and Inui from a corpus, beside the paper's values."""

import argparse
from typing import Any

from addcomp_spark.cli.count import add_run_options
from addcomp_spark.cli.output import emit, keywords, say
from addcomp_spark.reproduction.reproduce import reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser)
    add = parser.add_argument
    add("--datasets", metavar="DIR", help="a folder with the Mitchell-Lapata, Google and MSR data sets")
    add("--seeds", type=int, default=1, metavar="N", help="trainings to average (default: 1; the paper: 20)")


def run(args: argparse.Namespace) -> None:
    emit(args, reproduce(**keywords(args)), _show)


def _show(written: dict[str, Any]) -> None:
    for item, reason in written["missing"].items():
        say(f"{item} is missing. {reason}")
    say(f"The figures and tables are on the page {written['page']}, and as files in {written['folder']}")

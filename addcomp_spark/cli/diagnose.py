"""Test the assumptions behind the bound on a run's corpus, and give a verdict on each."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, keywords, show_tables
from addcomp_spark.papers.diagnostics.checks import CHECKS, diagnose
from addcomp_spark.report.sections import claims

_TABLES = {
    "independence": claims.independence_table,
    "tails": claims.tails_table,
    "norms": claims.norms_table,
    "sizes": claims.sizes_table,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--checks", metavar="CHECK,...", help=f"{', '.join(CHECKS)} (default: all that the run allows)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the samples of contexts and of sentences")
    parser.add_argument("--overwrite", action="store_true", help="replace checks made with another seed")


def run(args: argparse.Namespace) -> None:
    emit(args, diagnose(**keywords(args)), _show)


def _show(result: dict[str, Any]) -> None:
    tables = (_TABLES[name](figures) for name, figures in result["figures"].items() if name in _TABLES)
    show_tables(*tables, claims.verdicts_table(result["verdicts"]))

"""Build natural vectors, and measure each bigram's composition bias against its bound."""

import argparse
from typing import Any

from addcomp_spark.bias.measure import DEFAULT_TRANSFORMS, measure_bias
from addcomp_spark.cli.output import emit, keywords, show_tables
from addcomp_spark.report.sections.bias import bands_table, order_table, summary_table
from addcomp_spark.vectors.natural import NORMALIZATIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--scheme",
        dest="schemes",
        metavar="SCHEME,...",
        help="ordinary, nearfar (default: all that are counted)",
    )
    add_vector_options(parser)


def add_vector_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--transform",
        dest="transforms",
        metavar="F,...",
        default=",".join(DEFAULT_TRANSFORMS),
        help="ln, sqrt, id, xlnx, pmi, or power-λ such as power-0.3 (default: %(default)s)",
    )
    parser.add_argument(
        "--normalize",
        choices=NORMALIZATIONS,
        default=NORMALIZATIONS[0],
        help="divide context counts by their sum (the default) or by the target's count",
    )


def run(args: argparse.Namespace) -> None:
    emit(args, measure_bias(**keywords(args)), show_bias)


def show_bias(summaries: list[dict[str, Any]]) -> None:
    show_tables(summary_table(summaries), bands_table(summaries), order_table(summaries))

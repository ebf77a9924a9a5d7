"""Count more phrases into a finished run, however long or rare they are. Nothing else is counted again."""

import argparse

from addcomp_spark.api.count import add_phrases
from addcomp_spark.cli.info import show_sizes
from addcomp_spark.cli.output import emit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("phrases", metavar="FILE", help="phrases of any length, one a line")


def run(args: argparse.Namespace) -> None:
    emit(args, add_phrases(args.run, args.phrases).info(), show_sizes)

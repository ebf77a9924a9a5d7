"""Score embeddings on word and phrase similarity or on analogies, and phrases on compositionality."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, keywords, say, show_tables
from addcomp_spark.evaluation.evaluate import evaluate
from addcomp_spark.report.sections.evaluation import legend, score_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("datasets", nargs="*", metavar="DATASET", help="files, or folders of them")
    parser.add_argument(
        "--terms",
        action="append",
        default=[],
        metavar="FILE",
        help="the right terms, one a line, to score the run's against",
    )
    parser.add_argument(
        "--glossary", action="append", default=[], metavar="FILE", help="the same, for the run's glossary"
    )
    systems = parser.add_argument_group("what to compare (default: every embedding of the run)")
    systems.add_argument(
        "--embedding", dest="embeddings", action="append", metavar="NAME,...", help="embeddings of the run"
    )
    systems.add_argument(
        "--unreduced", action="append", metavar="F,...", help="natural vectors, such as ln or nearfar:sqrt"
    )
    systems.add_argument(
        "--vectors",
        action="append",
        default=[],
        metavar="FILE",
        help="word2vec text or binary, or GloVe text",
    )
    parser.add_argument("--tensor", action="store_true", help="also compose phrases as tensor products")
    parser.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="the mean and deviation over N trainings"
    )


def run(args: argparse.Namespace) -> None:
    emit(args, evaluate(**keywords(args)), show_scores)


def show_scores(rows: list[dict[str, Any]]) -> None:
    show_tables(*score_tables(rows))
    say(legend(rows))

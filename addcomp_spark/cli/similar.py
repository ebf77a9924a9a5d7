"""List the words, attested phrases or word pairs that are nearest to a word or to any phrase."""

import argparse

from addcomp_spark.cli.output import emit, print_table
from addcomp_spark.model.queries import CANDIDATES, DEFAULT_TOP, open_embedding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_embedding_arguments(parser)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="a word or a phrase")
    parser.add_argument(
        "--among",
        choices=CANDIDATES,
        default=CANDIDATES[0],
        help="words (the default), the corpus's frequent phrases, or all pairs of words",
    )
    parser.add_argument(
        "--natural", action="store_true", help="use the phrase's own vector, not the average of its words'"
    )
    add_top(parser)


def add_embedding_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--embedding", metavar="NAME", help='default: the one named "default", or the only one'
    )


def add_top(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--top", type=int, default=DEFAULT_TOP, metavar="K", help="how many to list (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    vectors = open_embedding(args.run, args.embedding)
    found = vectors.similar(" ".join(args.text), among=args.among, top=args.top, natural=args.natural)
    columns = [(args.among.removesuffix("s"), "text", ""), ("cosine", "cosine", ".3f")]
    emit(args, found, lambda rows: print_table(rows, columns))

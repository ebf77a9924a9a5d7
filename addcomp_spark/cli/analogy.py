"""Answer "A is to B as C is to what?", as in `addcomp analogy RUN man king woman`."""

import argparse

from addcomp_spark.cli.output import emit, print_table
from addcomp_spark.cli.similar import add_embedding_arguments, add_query_options, heading, warn_of_guesses
from addcomp_spark.loading import open_embedding
from addcomp_spark.model.ranking import OBJECTIVES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_embedding_arguments(parser)
    for name in "abc":
        parser.add_argument(name, metavar=name.upper(), help="a word, or a phrase in quotes")
    parser.add_argument(
        "--objective", type=str.lower, choices=OBJECTIVES, default="3cosadd", help="default: %(default)s"
    )
    add_query_options(parser)


def run(args: argparse.Namespace) -> None:
    model = open_embedding(args.run, args.embedding)
    found = model.analogy(
        args.a, args.b, args.c, top=args.top, objective=args.objective, composed=args.composed
    )
    warn_of_guesses(model, args.a, args.b, args.c)
    emit(
        args, found, lambda rows: print_table(rows, [(heading(rows), "text", ""), ("score", "score", ".3f")])
    )

"""Fit learned compositions to a run's bigrams, and score them beside addition."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.evaluation.compositions import compare_compositions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("datasets", nargs="*", metavar="DATASET", help="rated sets to score them on too")
    parser.add_argument("--embedding", action="append", metavar="NAME,...", help="default: every embedding")


def run(args: argparse.Namespace) -> None:
    emit(args, compare_compositions(args.run, args.datasets, embeddings=args.embedding), _show)


def _show(rows: list[dict[str, Any]]) -> None:
    columns = [(key, key, "") for key in ("embedding", "scheme", "composition")]
    columns += [("cosine", "cosine", ".3f"), ("identified", "identified", ".1%")]
    columns += [(each["dataset"], f"on {each['dataset']}", ".3f") for each in rows[0]["scores"]]
    print_table(
        [row | {f"on {each['dataset']}": each["score"] for each in row["scores"]} for row in rows], columns
    )
    say(
        "Cosine compares composed and own vectors of held-out bigrams. A bigram is identified if no other of "
        "them is nearer to its composed vector. Data sets are scored on the items that the lexicon covers."
    )

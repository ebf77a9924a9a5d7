"""Write an embedding's vectors to a file that other tools read."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, say
from addcomp_spark.cli.similar import add_embedding_arguments
from addcomp_spark.model.export import SIDES
from addcomp_spark.model.queries import open_embedding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_embedding_arguments(parser)
    parser.add_argument(
        "--to",
        required=True,
        metavar="FILE",
        help=".txt or .vec (word2vec text), .bin (word2vec binary), .npz or .parquet",
    )
    # Not --phrases, which in a --config file names the list of phrases to count.
    parser.add_argument("--with-phrases", action="store_true", help="add the bigrams' own vectors")
    parser.add_argument("--side", choices=SIDES, help="Near-far: the vectors of first or of second words")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    vectors = open_embedding(args.run, args.embedding)
    emit(
        args,
        vectors.export(args.to, with_phrases=args.with_phrases, side=args.side, overwrite=args.overwrite),
        _show,
    )


def _show(written: dict[str, Any]) -> None:
    phrases = f" and {written['phrases']:,} phrases" if written["phrases"] else ""
    shape = f"{written['format']}, {written['dim']} dimensions"
    say(f"Wrote {written['words']:,} words{phrases} to {written['file']} ({shape})")
    if phrases:
        say(f"A phrase's key is its two words joined by {written['joiner']!r}.")

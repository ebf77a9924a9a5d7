"""Write an embedding as a model to ship, or as vectors that other tools read."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, keywords, say
from addcomp_spark.cli.similar import add_embedding_arguments
from addcomp_spark.export.embedding import SIDES
from addcomp_spark.loading import open_embedding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_embedding_arguments(parser)
    parser.add_argument(
        "--to",
        required=True,
        metavar="FILE",
        help=".addcomp (a model), .model2vec (a folder), .txt or .vec (word2vec text), "
        ".bin (word2vec binary), .npz or .parquet",
    )
    parser.add_argument("--max-size", metavar="SIZE", help="the most that a model may take, such as 20m")
    parser.add_argument("--with-terms", action="store_true", help="add the terms to a file of vectors")
    # Not --phrases, which in a --config file names the list of phrases to count.
    parser.add_argument("--with-phrases", action="store_true", help="add the bigrams' own vectors")
    parser.add_argument("--side", choices=SIDES, help="Near-far: the vectors of first or of second words")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    model = open_embedding(args.run, args.embedding)
    emit(args, model.export(args.to, **keywords(args, "run", "embedding", "to")), _show)


def _show(written: dict[str, Any]) -> None:
    held = " and ".join(
        f"{written[kind]:,} {kind}" for kind in ("words", "phrases", "terms") if written[kind]
    )
    bits = f" of {written['bits']} bits" if "bits" in written else ""
    say(f"Wrote {held} to {written['file']} ({written['format']}, {written['dim']} dimensions{bits})")
    if written["joiner"]:
        say(f"A phrase's key is its words joined by {written['joiner']!r}.")

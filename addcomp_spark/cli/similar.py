"""List the words and terms that are nearest to any text, or else the nearest bigrams or word pairs."""

import argparse

from addcomp_spark import progress
from addcomp_spark.cli.output import emit, print_table
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.neighbours import CANDIDATES
from addcomp_spark.model.ranking import DEFAULT_TOP, Neighbours
from addcomp_spark.storage.store import RunStore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_embedding_arguments(parser)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="a word, a phrase or a sentence")
    parser.add_argument(
        "--among",
        choices=CANDIDATES,
        help="only the lexicon's words, the terms, the frequent bigrams (phrases), or all pairs of words",
    )
    parser.add_argument("--natural", action="store_true", help="start from a bigram's own vector alone")
    add_query_options(parser)


def add_embedding_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--embedding", metavar="NAME", help='default: the one named "default", or the only one'
    )


def add_query_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--composed", action="store_true", help="start from the words alone, as if there were no terms"
    )
    parser.add_argument(
        "--top", type=int, default=DEFAULT_TOP, metavar="K", help="how many to list (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    model, text = open_model(RunStore.open(args.run), args.embedding, only_vectors=True), " ".join(args.text)
    found = model.similar(text, among=args.among, top=args.top, natural=args.natural, composed=args.composed)
    warn_of_guesses(model, text)
    columns = [
        (args.among.removesuffix("s") if args.among else heading(found), "text", ""),
        ("cosine", "cosine", ".3f"),
    ]
    emit(args, found, lambda rows: print_table(rows, columns))


def heading(found: Neighbours) -> str:
    return "word or term" if any(" " in row["text"] for row in found) else "word"


def warn_of_guesses(model: Model, *texts: str) -> None:
    if guessed := dict.fromkeys(word for text in texts for word in model.guessed(text)):
        progress.log.warning("Too rare in the corpus, and so guessed from spelling: %s", ", ".join(guessed))

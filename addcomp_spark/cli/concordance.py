"""What the commands that look up a word, a phrase or a pattern share."""

import argparse

from addcomp_spark.cli.output import say
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.exploring.fillers import fillers_in
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.storage.store import RunStore

TEXT_HELP = 'any word or phrase, or a pattern such as "give * up", "tax*", "tax|levy" or "[give]"'
_FILLERS_SHOWN = 12


def add_where(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--where", metavar="SQL", help='only the documents that meet a condition, such as "year >= 1945"'
    )


def open_corpus(args: argparse.Namespace) -> Subcorpus:
    return Subcorpus.of(RunStore.open(args.run), args.where)


def show_fillers(corpus: Subcorpus, pattern: Pattern) -> None:
    """Nothing for a plain word or phrase."""
    if not pattern.words and len(fillers := fillers_in(corpus, pattern)):
        shown = [f"{row['text']} ({row['count']:,})" for row in fillers[:_FILLERS_SHOWN].to_pylist()]
        if more := len(fillers) - len(shown):
            shown.append(f"and {more:,} more, which `addcomp examples --fillers` lists")
        say(f"\nMatches of {pattern.text} ({fillers['count'].to_numpy().sum():,}): {', '.join(shown)}")

"""Rank the run's documents for a query, by their words and their vectors."""

import argparse
import sys
from itertools import pairwise
from typing import Any

from rich.console import Console
from rich.text import Text

from addcomp_spark.api.search import BATCH_TOP, search_documents, search_queries
from addcomp_spark.cli.output import cell, emit, say
from addcomp_spark.errors import InputError
from addcomp_spark.search.searcher import DEFAULT_TOP, RANKINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("query", nargs="*", metavar="QUERY", help="words, or a question")
    add("--like", metavar="ID", help="take this document as the query")
    add("--top", type=int, metavar="N", help=f"how many (default: {DEFAULT_TOP}, or {BATCH_TOP} in a batch)")
    add("--by", choices=RANKINGS, default="both", help="what to rank by (default: %(default)s)")
    add("--where", metavar="SQL", help='only documents that meet a condition, such as "year > 1990"')
    add = parser.add_argument_group("a batch of queries").add_argument
    add("--queries", metavar="FILE", help="JSON Lines with _id and text")
    add("--to", metavar="FILE", help="where to write the rankings, in TREC's six columns")
    add("--overwrite", action="store_true", help="replace that file")


def run(args: argparse.Namespace) -> None:
    options = {"by": args.by, "where": args.where} | ({} if args.top is None else {"top": args.top})
    if not (args.queries or args.to):
        found = search_documents(args.run, " ".join(args.query) or None, like=args.like, **options)
        return emit(args, found.to_pylist(), _show)
    if not (args.queries and args.to) or args.query or args.like:
        raise InputError("A batch takes both --queries and --to, and no other query.")
    written = search_queries(args.run, args.queries, args.to, overwrite=args.overwrite, **options)
    emit(args, written, lambda _: say(f"Wrote the rankings of {written['queries']:,} queries to {args.to}"))


def _show(rows: list[dict[str, Any]]) -> None:
    if not rows:
        return say("No document was found.")
    console = Console(highlight=False)
    for rank, row in enumerate(rows, 1):
        title = f"{_one_line(row['title'])}  " if row["title"] else ""
        details = f"id {_one_line(str(row['id']))}, score {row['score']:.2f}"
        console.print(Text.assemble(f"{rank}. ", (title, "bold"), (details, "dim")), soft_wrap=True)
        console.print(Text.assemble("   ", *_marked(row["passage"], row["matches"])), soft_wrap=True)


def _marked(passage: str, matches: list[list[int]]) -> list[Text]:
    """Matches are in colour in a terminal, and in square brackets elsewhere."""
    bounds = [0, *(bound for match in matches for bound in match), len(passage)]
    parts = [Text(_one_line(passage[start:stop])) for start, stop in pairwise(bounds)]
    marked = "{}" if sys.stdout.isatty() else "[{}]"
    parts[1::2] = [Text(marked.format(part.plain), "bold red") for part in parts[1::2]]
    return parts


def _one_line(text: str) -> str:
    return cell(text.replace("\n", " ").replace("\t", " "))

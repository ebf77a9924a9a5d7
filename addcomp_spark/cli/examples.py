"""Show sentences that hold a word, a phrase or a pattern, as they were written."""

import argparse
import sys
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from addcomp_spark.cli.concordance import TEXT_HELP, add_where, open_corpus, show_fillers
from addcomp_spark.cli.output import cell, emit, print_table
from addcomp_spark.documents.conditions import require_fields
from addcomp_spark.documents.table import Documents
from addcomp_spark.exploring.examples import DEFAULT_EXAMPLES, examples_in
from addcomp_spark.exploring.fillers import fillers_in
from addcomp_spark.exploring.patterns import Pattern

_PIPE_WIDTH = 160
_SOURCE_SHARE = 0.25
_FIELDS_SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("text", nargs="+", metavar="TEXT", help=TEXT_HELP)
    add_where(parser)
    add("--top", type=int, default=DEFAULT_EXAMPLES, metavar="N", help="how many; 0 is all (default: 20)")
    add("--literal", action="store_true", help="show a phrase's most literal uses, and its least")
    add("--full", action="store_true", help="show whole sentences, and not one aligned line for each")
    add("--show", metavar="FIELD,...", help="the fields that name each line's document")
    add("--fillers", action="store_true", help="list all that matches a pattern, with counts")


def run(args: argparse.Namespace) -> None:
    corpus = open_corpus(args)
    pattern = Pattern.parse(corpus.store, " ".join(args.text))
    if args.fillers:
        columns = [("match", "text", ""), ("count", "count", ",")]
        return emit(args, fillers_in(corpus, pattern).to_pylist(), lambda rows: print_table(rows, columns))
    fields = [name.strip() for name in args.show.split(",")] if args.show else []
    require_fields(fields, corpus.documents.schema)

    def show(rows: list[dict[str, Any]]) -> None:
        if rows:
            _show(rows, _sources(corpus.documents, rows, fields), args)
            show_fillers(corpus, pattern)

    emit(args, examples_in(corpus, pattern, args.top, args.literal).to_pylist(), show)


def _sources(documents: Documents, rows: list[dict[str, Any]], fields: list[str]) -> list[str]:
    """The fields that are asked for, or else the title, the first fields or the id."""
    if fields:
        values = [[found[name] for name in fields] for found in documents.rows(row["number"] for row in rows)]
    else:
        values = [
            [*row["fields"].values()][:_FIELDS_SHOWN]
            if "fields" in row and row["document"] == str(row["id"])
            else []
            for row in rows
        ]
    return [
        _one_line(", ".join(str(value) for value in own if value is not None) or row["document"])
        for own, row in zip(values, rows, strict=True)
    ]


def _show(rows: list[dict[str, Any]], sources: list[str], args: argparse.Namespace) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    lines = list(map(_whole, rows, sources)) if args.full else _aligned(rows, sources, console.width)
    if args.literal and len(lines) > 1:
        middle = len(lines) - len(lines) // 2
        most, least = Text("The most literal", "bold"), Text("\nThe least literal", "bold")
        lines = [most, *lines[:middle], least, *reversed(lines[middle:])]
    for line in lines:
        line.rstrip()
        console.print(line, soft_wrap=True)


def _whole(row: dict[str, Any], source: str) -> Text:
    before, match, after = _parts(row)
    source = ", ".join(filter(None, (source, _one_line(row["file"] or ""))))
    return Text.assemble(before, (match, "bold"), after, (f" [{source}]", "dim"))


def _aligned(rows: list[dict[str, Any]], sources: list[str], line_width: int) -> list[Text]:
    """One line each, with the phrase in the middle and the source at the end."""
    parts = list(map(_parts, rows))
    source_width = min(max(map(cell_len, sources)), int(line_width * _SOURCE_SHARE))
    width = line_width - source_width - 2
    left = (width - max(cell_len(match) for _, match, _ in parts)) // 2
    return [
        Text.assemble(
            _fitted(before[::-1], left)[::-1],
            (match, "bold"),
            _fitted(after, width - left - cell_len(match)),
            (f"  {_fitted(source, source_width)}", "dim"),
        )
        for (before, match, after), source in zip(parts, sources, strict=True)
    ]


def _parts(row: dict[str, Any]) -> list[str]:
    return [_one_line(row[part]) for part in ("before", "match", "after")]


def _one_line(text: str) -> str:
    return cell(text.replace("\n", " ").replace("\t", " "))


def _fitted(text: str, width: int) -> str:
    """Cut or filled up to so many columns of the terminal."""
    fitted = Text(text)
    fitted.truncate(max(1, width), overflow="ellipsis" if cell("…") == "…" else "crop", pad=True)
    return fitted.plain

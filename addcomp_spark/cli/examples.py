"""Show sentences that hold a word or a phrase, as they were written."""

import argparse
import sys
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from addcomp_spark.cli.output import cell, emit
from addcomp_spark.exploring.examples import DEFAULT_EXAMPLES, find_examples
from addcomp_spark.exploring.quoting import source_of

_PIPE_WIDTH = 160
_SOURCE_SHARE = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("text", nargs="+", metavar="TEXT", help="any word or phrase")
    add("--top", type=int, default=DEFAULT_EXAMPLES, metavar="N", help="how many; 0 is all (default: 20)")
    add("--literal", action="store_true", help="show a phrase's most literal uses, and its least")
    add("--full", action="store_true", help="show whole sentences, and not one aligned line for each")


def run(args: argparse.Namespace) -> None:
    examples = find_examples(args.run, " ".join(args.text), top=args.top, literal=args.literal)
    emit(args, examples.to_pylist(), lambda rows: _show(rows, args))


def _show(rows: list[dict[str, Any]], args: argparse.Namespace) -> None:
    if not rows:
        return
    console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    lines = list(map(_whole, rows)) if args.full else _aligned(rows, console.width)
    if args.literal and len(lines) > 1:
        middle = len(lines) - len(lines) // 2
        most, least = Text("The most literal", "bold"), Text("\nThe least literal", "bold")
        lines = [most, *lines[:middle], least, *reversed(lines[middle:])]
    for line in lines:
        line.rstrip()
        console.print(line, soft_wrap=True)


def _whole(row: dict[str, Any]) -> Text:
    before, match, after = _parts(row)
    source = _one_line(", ".join(filter(None, (row["document"], row["file"]))))
    return Text.assemble(before, (match, "bold"), after, (source and f" [{source}]", "dim"))


def _aligned(rows: list[dict[str, Any]], line_width: int) -> list[Text]:
    """One line each, with the phrase in the middle and the source at the end."""
    parts, sources = list(map(_parts, rows)), [_one_line(source_of(row)) for row in rows]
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

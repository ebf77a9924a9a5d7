"""Results on standard output, as tables or as JSON. Users' text is never read as markup."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from addcomp_spark.cli.terminal import STEERING, visible
from addcomp_spark.report import content
from addcomp_spark.report.content import Column
from addcomp_spark.storage.stage import as_json

Result = TypeVar("Result")

_PIPE_WIDTH = 250


def keywords(args: argparse.Namespace, *without: str) -> dict[str, Any]:
    """The command's own arguments, which have the names of its function's parameters."""
    return {name: getattr(args, name) for name in args.own if name not in without}


def emit(args: argparse.Namespace, result: Result, show: Callable[[Result], None]) -> None:
    args.result = result  # For --json-to.
    if not args.json:
        return show(result)
    text = json.dumps(as_json(result), indent=1, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")
    print(STEERING.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def show_tables(*tables: content.Table) -> None:
    """Tables of the report. Empty ones are left out."""
    for table in tables:
        if table.rows:
            print_table(table.rows, table.columns, table.title)
            if table.note:
                say(f"{table.note}\n")


def print_table(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[Column], title: str | None = None
) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, _, spec in columns:
        table.add_column(
            Text(visible(heading, sys.stdout)), justify="right" if spec else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(cell(row.get(key), spec)) for _, key, spec in columns))
    if title:
        say(title, style="bold")
    _console().print(table)
    print()


def say(text: str, *, style: str = "") -> None:
    _console().print(Text(visible(text, sys.stdout), style=style), soft_wrap=True)


def cell(value: Any, spec: str = "") -> str:
    return visible(content.cell(value, spec), sys.stdout)


def _console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)

"""List the words and terms that two runs, or two parts of one, use differently, or one more often."""

import argparse
from typing import Any

from addcomp_spark.api.compare import compare
from addcomp_spark.cli.concordance import add_where
from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.errors import require_at_least
from addcomp_spark.exploring.evidence import Leading
from addcomp_spark.report.comparison import findings, keyness_columns
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

DEFAULT_ROWS = 10
_CONTEXTS_SHOWN = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("other", nargs="?", metavar="OTHER_RUN")
    add_where(parser)
    add("--against", metavar="SQL", help="the other side's documents (default: the rest of the run)")
    add("--top", type=int, metavar="N", help="rows of each list; 0 is all (default: 10, and all in JSON)")
    add(
        "--to",
        action="append",
        default=[],
        metavar="FILE",
        help=".html for a page, or .csv, .parquet or .json for every row; may be repeated",
    )
    add("--overwrite", action="store_true", help="replace a table's FILE if it exists")


def run(args: argparse.Namespace) -> None:
    require_at_least("--top", args.top or 0, 0)
    stores = [RunStore.open(run) for run in (args.run, args.other) if run is not None]
    table, names = compare(stores, args.where, args.against, list(map(locate, args.to)), args.overwrite)

    def show(_: object) -> None:
        top = DEFAULT_ROWS if args.top is None else args.top or None
        shifted, *more = (rows[:top].to_pylist() for rows in Leading.of(table))
        for name, rows in zip(names, more, strict=True):
            if rows:
                print_table(rows, keyness_columns(names), f"Used more in {name}")
        if shifted:
            _show_shifted(shifted, names)
        say("\n".join(findings(table, names)))
        say(f"Wrote {', '.join(args.to)}" if args.to else "--to FILE.html writes a page, with examples.")

    emit(args, table[: args.top or None].to_pylist(), show)


def _show_shifted(rows: list[dict[str, Any]], names: list[str]) -> None:
    keys = "contexts_a", "contexts_b"
    columns = [("word or term", "text", ""), ("shift", "shift", ".2f")]
    columns += [(f"near it in {name}", key, "") for name, key in zip(names, keys, strict=True)]
    shown = [row | {key: ", ".join(row[key][:_CONTEXTS_SHOWN]) for key in keys} for row in rows]
    print_table(shown, columns, "Used differently")

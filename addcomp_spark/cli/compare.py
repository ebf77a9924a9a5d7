"""List the words and terms that two runs, or two parts of one, use differently, or one more often."""

import argparse

from addcomp_spark.api.compare import compare
from addcomp_spark.cli.concordance import add_where
from addcomp_spark.cli.output import emit, print_table, say, show_tables
from addcomp_spark.errors import require_at_least
from addcomp_spark.exploring.evidence import Leading
from addcomp_spark.report.comparison import findings, keyness_columns, shifted_table
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

DEFAULT_ROWS = 10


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
        shifted, *more = (rows[:top] for rows in Leading.of(table))
        for name, rows in zip(names, more, strict=True):
            if len(rows):
                print_table(rows.to_pylist(), keyness_columns(names), f"Used more in {name}")
        show_tables(shifted_table(shifted, names))
        say("\n".join(findings(table, names)))
        say(f"Wrote {', '.join(args.to)}" if args.to else "--to FILE.html writes a page, with examples.")

    emit(args, table[: args.top or None].to_pylist(), show)

"""List a corpus's names, terms and idioms, best first, or explain one."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.phrases.export import check_destination, write_phrases
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.listing import find_terms
from addcomp_spark.terms.stage import DEFAULT_MAX_WORDS
from addcomp_spark.terms.stored import TYPES

DEFAULT_ROWS = 30
COLUMNS = [
    ("term", "surface", ""),
    ("type", "type", ""),
    ("count", "count", ","),
    ("documents", "documents", ","),
    ("score", "score", ".2f"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    rows = add_filters(parser, f"the best N; 0 is all (default: {DEFAULT_ROWS}, all in a file)")
    rows.add_argument("--word", help="those that hold this word")
    stored = parser.add_argument_group("changes to the run's list")
    stored.add_argument(
        "--max-words", type=int, metavar="N", help=f"the longest term (default: {DEFAULT_MAX_WORDS})"
    )
    stored.add_argument("--keep", metavar="FILE", help="phrases that are terms, one a line")
    stored.add_argument("--drop", metavar="FILE", help="phrases that are not")
    files = parser.add_argument_group("export")
    files.add_argument("--to", metavar="FILE", help=".csv, .parquet, .json, or .txt for one term a line")
    files.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def add_filters(parser: argparse.ArgumentParser, top: str) -> argparse._ArgumentGroup:
    rows = parser.add_argument_group("which terms")
    rows.add_argument("--type", default=TYPES, metavar="TYPES", help=f"some of {','.join(TYPES)}")
    rows.add_argument(
        "--min-count", type=int, metavar="N", help="those seen at least N times (default: by size)"
    )
    rows.add_argument("--top", type=int, metavar="N", help=top)
    return rows


def run(args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in ("word", "min_count", "max_words", "keep", "drop")}
    if args.to:
        file = locate(args.to)
        check_destination(file, RunStore.open(args.run), overwrite=args.overwrite)
        write_phrases(table := find_terms(args.run, types=args.type, top=args.top, **options), file)
        emit(args, {"file": str(file), "terms": len(table)}, _show_written)
    else:
        top = DEFAULT_ROWS if args.top is None else args.top
        emit(args, find_terms(args.run, types=args.type, top=top, **options).to_pylist(), show_terms)


def show_terms(rows: list[dict[str, Any]]) -> None:
    if rows:
        print_table(rows, COLUMNS)
    else:
        say("No term passes these filters.")


def _show_written(written: dict[str, Any]) -> None:
    say(f"Wrote {written['terms']:,} terms to {written['file']}")

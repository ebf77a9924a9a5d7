"""List a corpus's names, terms and idioms, best first, or explain one."""

import argparse
from typing import Any

from addcomp_spark.api.terms import find_terms
from addcomp_spark.cli.concordance import add_where
from addcomp_spark.cli.output import emit, keywords, print_table, say, show_tables
from addcomp_spark.errors import InputError
from addcomp_spark.export.tables import TABLE_ENDINGS, export_table
from addcomp_spark.phrases.verdict import VERDICTS
from addcomp_spark.report.sections.bias import terms_table
from addcomp_spark.storage.exports import check_destination
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stage import DEFAULT_MAX_WORDS
from addcomp_spark.terms.stored import TYPES

DEFAULT_ROWS = 30
COLUMNS = [
    ("term", "surface", ""),
    ("type", "type", ""),
    ("verdict", "verdict", ""),
    ("count", "count", ","),
    ("documents", "documents", ","),
    ("score", "score", ".2f"),
]
_THEORY_COLUMNS = [
    ("s", "s", ""),
    ("t", "t", ""),
    *((name, name, ".2f") for name in ("bias", "bound", "noise", "compositionality", "weight")),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help='a phrase to explain, such as "new york times"'
    )
    parser.add_argument(
        "--theory", action="store_true", help="add each term's verdict, bias, bound and weight"
    )
    rows = add_filters(parser, f"the best N; 0 is all (default: {DEFAULT_ROWS}, all in a file)")
    rows.add_argument("--word", help="those that hold this word")
    rows.add_argument("--verdict", choices=VERDICTS, help="those with this verdict")
    add_where(rows)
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
    options = keywords(args, "text", "type", "top", "to", "overwrite")
    if args.text:
        _explain(args)
    elif args.to:
        file = locate(args.to)
        check_destination(file, RunStore.open(args.run), args.overwrite, TABLE_ENDINGS)
        export_table(table := find_terms(types=args.type, top=args.top, **options), file)
        emit(args, {"file": str(file), "terms": len(table)}, _show_written)
    else:
        top = DEFAULT_ROWS if args.top is None else args.top
        rows = find_terms(types=args.type, top=top, **options).to_pylist()
        emit(args, rows, lambda rows: _show_terms(rows, args))


def _explain(args: argparse.Namespace) -> None:
    from addcomp_spark.cli.verdict import explain  # A listing needs no Numba.

    # A settings file passes its min-count to every command, so that alone asks for no listing.
    listing = args.to, args.word, args.verdict, args.where, args.keep, args.drop, args.max_words
    if any(listing) or args.type != TYPES:
        raise InputError("Ask for one thing at a time: a phrase, or a listing with its options.")
    explain(args, args.text)


def _show_terms(rows: list[dict[str, Any]], args: argparse.Namespace) -> None:
    if not rows:
        say("No term was found that passes these filters.")
    elif not args.theory:
        is_judged = any(row["verdict"] for row in rows)
        print_table(rows, [column for column in COLUMNS if is_judged or column[1] != "verdict"])
    else:
        print_table(rows, COLUMNS + _THEORY_COLUMNS)
        show_tables(terms_table(RunStore.open(args.run)))


def _show_written(written: dict[str, Any]) -> None:
    say(f"Wrote {written['terms']:,} terms to {written['file']}")

"""List a corpus's names, terms and idioms, best first, or explain one."""

import argparse
from typing import Any

from addcomp_spark.cli.output import cell, emit, print_table, say, show_tables
from addcomp_spark.errors import InputError
from addcomp_spark.export.tables import check_destination, export_table
from addcomp_spark.report.sections.bias import terms_table
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.listing import find_terms
from addcomp_spark.terms.stage import DEFAULT_MAX_WORDS
from addcomp_spark.terms.stored import THEORY, TYPES

DEFAULT_ROWS = 30
COLUMNS = [
    ("term", "surface", ""),
    ("type", "type", ""),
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
    parser.add_argument("--theory", action="store_true", help="add each term's bias, bound and weight")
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
    options = {
        name: getattr(args, name) for name in ("word", "min_count", "max_words", "keep", "drop", "theory")
    }
    if args.text:
        _explain(args)
    elif args.to:
        file = locate(args.to)
        check_destination(file, RunStore.open(args.run), overwrite=args.overwrite)
        export_table(table := find_terms(args.run, types=args.type, top=args.top, **options), file)
        emit(args, {"file": str(file), "terms": len(table)}, _show_written)
    else:
        top = DEFAULT_ROWS if args.top is None else args.top
        rows = find_terms(args.run, types=args.type, top=top, **options).to_pylist()
        emit(args, rows, lambda rows: _show_terms(rows, args))


def _explain(args: argparse.Namespace) -> None:
    from addcomp_spark.phrases.single import DEFAULT_CONTEXTS
    from addcomp_spark.terms.single import explain_term

    # A settings file passes its min-count to every command, so that alone asks for no listing.
    if args.to or args.word or args.keep or args.drop or args.max_words or args.type != TYPES:
        raise InputError("Ask for one thing at a time: a phrase, or a listing with its options.")
    top = DEFAULT_CONTEXTS if args.top is None else args.top
    emit(args, explain_term(args.run, " ".join(args.text), top=top), _show_term)


def _show_terms(rows: list[dict[str, Any]], args: argparse.Namespace) -> None:
    if not rows:
        say("No term was found that passes these filters.")
    elif not args.theory:
        print_table(rows, COLUMNS)
    else:
        print_table(rows, COLUMNS + _THEORY_COLUMNS)
        show_tables(terms_table(RunStore.open(args.run)))


def _show_term(row: dict[str, Any]) -> None:
    from addcomp_spark.cli.phrases import show_mispredicted

    figure = {name: cell(value, ".2f") for name, value in row.items() if name in THEORY.names[1:]}
    standing = (
        "not among the terms"
        if row["rank"] is None
        else f"{row['type']}, rank {row['rank']:,} of {row['of']:,}"
    )
    say(f"{row['surface']}: {standing}", style="bold")
    lines = {
        "count": f"{row['count']:,}, in {row['documents']:,} of the documents",
        "parts": f"{row['s']} ({row['count_s']:,}) + {row['t']} ({row['count_t']:,})",
        "bias": "{bias} against a bound of {bound}; noise {noise}, denoised {denoised_bias}".format(**figure),
        "compositionality": f"{figure['compositionality']} (1 keeps its parts' company, 0 keeps none)",
        "weight": f"{figure['weight']} for its own vector, and the rest for the average of its parts'",
    }
    for label, line in lines.items():
        say(f"  {label:<17} {line}")
    print()
    show_mispredicted(row, row["term"])


def _show_written(written: dict[str, Any]) -> None:
    say(f"Wrote {written['terms']:,} terms to {written['file']}")

"""List the concepts of a corpus's field, with their variants and acronyms."""

import argparse
from typing import Any

from addcomp_spark.api.glossary import build_glossary
from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.glossary.files import ENDINGS, write_glossary
from addcomp_spark.storage.exports import check_destination
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

DEFAULT_ROWS = 30
_MAX_SHOWN_FORMS = 2
_COLUMNS = [
    ("headword", "headword", ""),
    ("variants", "variants", ""),
    ("acronyms", "acronyms", ""),
    ("count", "count", ","),
    ("documents", "documents", ","),
    ("score", "score", ".2f"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--reference", metavar="RUN", help="a general corpus to compare with (default: wordfreq's lists)"
    )
    parser.add_argument(
        "--top", type=int, metavar="N", help=f"the best N (default: {DEFAULT_ROWS}, all in a file or as JSON)"
    )
    parser.add_argument(
        "--to",
        metavar="FILE",
        help=".csv, .parquet, .json, .txt for every form, or .synonyms for Solr and Elasticsearch",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    if args.to:
        check_destination(locate(args.to), RunStore.open(args.run), args.overwrite, ENDINGS)
    glossary = build_glossary(args.run, reference=args.reference, top=args.top)
    if args.to:
        write_glossary(glossary, file := locate(args.to))
        emit(args, {"file": str(file), "entries": len(glossary)}, _show_written)
    else:
        emit(args, glossary.to_pylist(), lambda rows: _show(rows, DEFAULT_ROWS if args.top is None else None))


def _show(rows: list[dict[str, Any]], limit: int | None) -> None:
    if not rows:
        say("No word or phrase of this corpus stands out from general language.")
        return
    shown = [row | {name: _first_few(row[name]) for name in ("variants", "acronyms")} for row in rows[:limit]]
    has_verdicts = any(row["verdict"] for row in shown)
    print_table(shown, _COLUMNS + [("verdict", "verdict", "")] * has_verdicts)
    if len(shown) < len(rows):
        say(f"These are {len(shown)} of {len(rows):,} entries. --to FILE.csv writes all, with examples.")


def _first_few(forms: list[str]) -> str:
    more = len(forms) - _MAX_SHOWN_FORMS
    return "; ".join(forms[:_MAX_SHOWN_FORMS]) + (f" (+{more})" if more > 0 else "")


def _show_written(written: dict[str, Any]) -> None:
    say(f"Wrote {written['entries']:,} entries to {written['file']}")

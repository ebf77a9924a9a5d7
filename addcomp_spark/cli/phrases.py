"""Say whether a phrase's vector can be made by adding its words', or rank the frequent pairs of words."""

import argparse
from typing import Any

from addcomp_spark.api.phrases import DEFAULT_CONTEXTS, phrase_evidence, rank_phrases
from addcomp_spark.cli.output import emit, print_table, say
from addcomp_spark.cli.verdict import explain
from addcomp_spark.errors import InputError
from addcomp_spark.export.tables import TABLE_ENDINGS, export_table
from addcomp_spark.phrases.bigrams import PHRASE_KINDS
from addcomp_spark.phrases.ranking import SORT_KEYS
from addcomp_spark.phrases.stored import TRANSFORM
from addcomp_spark.phrases.verdict import VERDICTS
from addcomp_spark.report.sections.phrases import COLUMNS, LEGEND
from addcomp_spark.storage.exports import check_destination
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

DEFAULT_ROWS = 30
_FILTERS = ("min_count", "word", "verdict", "sort", "reverse")
# For each table of evidence: its title, what its bands divide, and the format of its figures.
_EVIDENCE = {
    "noise": ("Bias and noise", "count", ".3f"),
    "bound": (
        "Share within the bound (a control pairs each phrase with the words of another)",
        "bound",
        ".1%",
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "phrase", nargs="*", metavar="TEXT", help='any phrase that occurs, such as "red tape"'
    )
    rows = parser.add_argument_group("the ranking")
    rows.add_argument("--kind", choices=PHRASE_KINDS, help="unordered lists a pair once, in its usual order")
    rows.add_argument("--min-count", type=int, metavar="N", help="those seen at least N times")
    rows.add_argument("--word", help="those that hold this word")
    rows.add_argument("--verdict", choices=VERDICTS, help="those with this verdict")
    rows.add_argument("--sort", choices=SORT_KEYS, metavar="KEY", help=", ".join(SORT_KEYS))
    rows.add_argument("--reverse", action="store_true", help="start from the other end")
    rows.add_argument(
        "--top",
        type=int,
        metavar="N",
        help=f"the first N; 0 is all (default: {DEFAULT_ROWS}, all in a file, {DEFAULT_CONTEXTS} contexts)",
    )
    files = parser.add_argument_group("export")
    files.add_argument("--to", metavar="FILE", help=".csv, .parquet, .json, or .txt for one phrase a line")
    files.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    evidence = parser.add_argument_group("evidence")
    evidence.add_argument("--evidence", action="store_true", help="show how noise bears on the bound")
    evidence.add_argument("--transform", metavar="F", default=TRANSFORM, help="as for bias (default: sqrt)")


def run(args: argparse.Namespace) -> None:
    filters = {name: getattr(args, name) for name in _FILTERS if getattr(args, name) not in (None, False)}
    # A settings file passes its min-count to every command, so that alone asks for no listing.
    if sum(map(bool, (args.phrase, args.evidence, args.to or filters.keys() - {"min_count"}))) > 1:
        raise InputError("Ask for one thing at a time: a phrase, --evidence, or a listing with its options.")
    if args.transform != TRANSFORM and not args.evidence:
        raise InputError(
            f"A phrase's figures use {TRANSFORM}. For --transform {args.transform}, add --evidence, "
            "or use `addcomp bias`."
        )
    if args.phrase:
        explain(args, args.phrase)
    elif args.evidence:
        emit(args, phrase_evidence(args.run, kind=args.kind, transform=args.transform), _show_evidence)
    elif args.to:
        file = locate(args.to)
        check_destination(file, RunStore.open(args.run), args.overwrite, TABLE_ENDINGS)
        export_table(table := rank_phrases(args.run, kind=args.kind, top=args.top, **filters), file)
        emit(args, {"file": str(file), "phrases": len(table)}, _show_written)
    else:
        top = DEFAULT_ROWS if args.top is None else args.top
        rows = rank_phrases(args.run, kind=args.kind, top=top, **filters).to_pylist()
        emit(args, rows, lambda rows: _show_ranking(rows, args.sort))


def _show_ranking(rows: list[dict[str, Any]], sort: str | None) -> None:
    if not rows:
        say("No phrase passes these filters.")
        return
    is_shown = sort is None or any(key == sort for _, key, _ in COLUMNS)
    print_table(rows, COLUMNS if is_shown else [*COLUMNS, (f"{sort}", f"{sort}", ",.2f")])
    say(LEGEND)


def _show_written(written: dict[str, Any]) -> None:
    say(f"Wrote {written['phrases']:,} phrases to {written['file']}")


def _show_evidence(evidence: dict[str, Any]) -> None:
    if not evidence["noise"][-1]["phrases"]:
        say("The corpus is too small for evidence: no phrase occurs in both of its halves.")
        return
    for name, (title, banded, spec) in _EVIDENCE.items():
        rows = [row for row in evidence[name] if row["phrases"]]
        figures = [(key.replace("_", " "), key, spec) for key in list(evidence[name][-1])[2:]]
        print_table(rows, [(banded, "band", ""), ("phrases", "phrases", ","), *figures], title)

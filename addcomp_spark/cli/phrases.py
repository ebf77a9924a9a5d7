"""List the phrases that most need a vector of their own, or explain one."""

import argparse
from typing import Any

from addcomp_spark.cli.output import cell, emit, print_table, say, show_tables
from addcomp_spark.errors import InputError
from addcomp_spark.export.tables import check_destination, export_table
from addcomp_spark.phrases.ranking import (
    ADVICE,
    DEFAULT_TRANSFORM,
    PHRASE_KINDS,
    SORT_KEYS,
    phrase_evidence,
    rank_phrases,
)
from addcomp_spark.phrases.single import DEFAULT_CONTEXTS, explain_phrase
from addcomp_spark.report.sections.phrases import COLUMNS, LEGEND, evidence_tables
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

DEFAULT_ROWS = 30
_FILTERS = ("min_count", "word", "advice", "sort", "reverse")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("phrase", nargs="*", metavar="PHRASE", help='a phrase to explain, such as "hot dog"')
    parser.add_argument("--kind", choices=PHRASE_KINDS, help="default: ordered, if it is counted")
    parser.add_argument(
        "--transform", metavar="F", default=DEFAULT_TRANSFORM, help="as for bias (default: %(default)s)"
    )
    parser.add_argument("--evidence", action="store_true", help="show noise, held-out errors and the bound")
    rows = parser.add_argument_group("which phrases")
    rows.add_argument("--min-count", type=int, metavar="N", help="those seen at least N times")
    rows.add_argument("--word", help="those that hold this word")
    rows.add_argument("--advice", choices=ADVICE, help="those with this advice")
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


def run(args: argparse.Namespace) -> None:
    options = {"kind": args.kind, "transform": args.transform}
    filters = {name: getattr(args, name) for name in _FILTERS if getattr(args, name) not in (None, False)}
    # A settings file passes its min-count to every command, so that alone asks for no listing.
    if sum(map(bool, (args.phrase, args.evidence, args.to or filters.keys() - {"min_count"}))) > 1:
        raise InputError("Ask for one thing at a time: a phrase, --evidence, or a listing with its options.")
    if args.phrase:
        top = DEFAULT_CONTEXTS if args.top is None else args.top
        emit(args, explain_phrase(args.run, " ".join(args.phrase), top=top, **options), _show_phrase)
    elif args.evidence:
        emit(args, phrase_evidence(args.run, **options), _show_evidence)
    elif args.to:
        file = locate(args.to)
        check_destination(file, RunStore.open(args.run), overwrite=args.overwrite)
        export_table(table := rank_phrases(args.run, top=args.top, **options, **filters), file)
        emit(args, {"file": str(file), "phrases": len(table)}, _show_written)
    else:
        top = DEFAULT_ROWS if args.top is None else args.top
        rows = rank_phrases(args.run, top=top, **options, **filters).to_pylist()
        emit(args, rows, lambda rows: show_phrases(rows, args.sort))


def show_phrases(rows: list[dict[str, Any]], sort: str | None = None) -> None:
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
    else:
        show_tables(*evidence_tables(evidence))


def _show_phrase(row: dict[str, Any]) -> None:
    def figures(**keys: str) -> str:
        return ", ".join(f"{label} {cell(row[key], '.2f')}" for key, label in keys.items())

    say(f"{row['phrase']}: {row['count']:,} times, rank {row['rank']:,} of {row['of']:,}", style="bold")
    lines = {
        "advice": f"{row['advice']}; " + figures(weight="its own vector's weight in the blend is"),
        "expected error": figures(natural_error="natural", composed_error="composed", blended_error="blend"),
        "compositionality": figures(compositionality="together", literal_s=row["s"], literal_t=row["t"]),
        "bias": figures(bias="measured", noise="noise", denoised_bias="denoised"),
        "Theorem 1": figures(corrected_bias="corrected bias", bound="bound"),
        "collocation": f"{figures(npmi='NPMI')}, log-likelihood ratio {cell(row['llr'], ',.0f')}",
    }
    for label, line in lines.items():
        say(f"  {label:<17} {line}")
    print()
    show_mispredicted(row, row["phrase"])


def show_mispredicted(row: dict[str, Any], phrase: str) -> None:
    shares = [(phrase, "in_phrase", ".2%"), (row["s"], "in_s", ".2%"), (row["t"], "in_t", ".2%")]
    for key, title in (("under_predicted", "too seldom"), ("over_predicted", "too often")):
        columns = [("context", "context", ""), ("difference", "difference", "+.3f"), *shares]
        print_table(row[key], columns, f"Contexts that the composed vector expects {title}")

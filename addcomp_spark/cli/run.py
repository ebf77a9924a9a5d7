"""Count a corpus, find its terms, train the default embedding, measure the bias and write the report."""

import argparse
from itertools import zip_longest
from typing import Any

import pyarrow as pa

from addcomp_spark.api.job import run_pipeline
from addcomp_spark.cli import count
from addcomp_spark.cli.bias import add_vector_options
from addcomp_spark.cli.embed import show_alignments
from addcomp_spark.cli.evaluate import show_scores
from addcomp_spark.cli.output import emit, keywords, print_table, say
from addcomp_spark.evaluation.results import ALL
from addcomp_spark.report.sections import bias, corpus, terms
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

_TERMS_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count.add_arguments(parser)
    add_vector_options(parser)
    parser.add_argument(
        "--evaluate",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="data sets to score the embedding on",
    )


def run(args: argparse.Namespace) -> None:
    def show(result: dict[str, Any]) -> None:
        _show_screen(result, args.out)
        if args.update:
            show_alignments(args.out)
        if scores := result["scores"]:
            show_scores([row for row in scores if row["section"] == ALL or row["task"] != "analogy"])
        say(f"The report is {result['report']}")

    emit(args, run_pipeline(**keywords(args)), show)


def _show_screen(result: dict[str, Any], out: str) -> None:
    store = RunStore.open(out)
    say(f"{corpus.describe(store)}\n")
    _show_terms(terms.by_type(read_terms(store)))
    if result["bias"]:
        say(f"{bias.headline(result['bias'][0])}\n")
    steps = terms.next_steps(store, out)
    width = max(map(len, steps))
    say("Next", style="bold")
    say("".join(f"  {task:<{width}}  {command}\n" for task, command in steps.items()))


def _show_terms(by_type: dict[str, pa.Table]) -> None:
    """The best of each type, side by side."""
    if not by_type:
        return say("No names, terms or idioms were found. The corpus may be too small.\n")
    columns = [(f"{type_.capitalize()}s ({len(own):,})", type_, "") for type_, own in by_type.items()]
    best = zip_longest(*(own["surface"][:_TERMS_SHOWN].to_pylist() for own in by_type.values()), fillvalue="")
    print_table([dict(zip(by_type, row, strict=True)) for row in best], columns)

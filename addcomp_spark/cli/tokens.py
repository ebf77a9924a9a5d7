"""Write the stored corpus as tokenised text: a sentence a line, and a blank line between documents."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, say
from addcomp_spark.corpus.export import write_tokens
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--to", required=True, metavar="FILE", help="compressed if it ends in .gz, .bz2, .xz or .zst"
    )
    parser.add_argument(
        "--keep-breaks",
        action="store_true",
        help="also start a line at punctuation, so that reading the file back gives the same phrases",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    store = RunStore.open(args.run)
    file = write_tokens(store, args.to, overwrite=args.overwrite, keep_breaks=args.keep_breaks)
    stats = store.stats(layout.TOKENS)
    sizes = {key: stats[key] for key in ("documents", "sentences", "tokens")}
    emit(args, {"file": str(file), **sizes}, _show)


def _show(result: dict[str, Any]) -> None:
    say(f"Wrote {result['tokens']:,} tokens in {result['sentences']:,} sentences to {result['file']}")

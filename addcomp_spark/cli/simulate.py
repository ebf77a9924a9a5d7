"""Draw from a Pitman-Yor process and test its limits, or write a synthetic corpus."""

import argparse
import re
from decimal import Decimal
from typing import Any

import pyarrow as pa

from addcomp_spark.cli.output import emit, keywords, say, show_tables
from addcomp_spark.errors import InputError
from addcomp_spark.papers.simulation.corpus import simulate_corpus
from addcomp_spark.papers.simulation.process import DEFAULT, DEFAULT_BASE, DEFAULT_DRAWS, PROCESSES, simulate
from addcomp_spark.report.sections.simulations import limit_tables
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.locate import locate

_PARAMETERS = {
    "alpha": f"α, or α₁ (default: {DEFAULT.alpha:g})",
    "theta": f"θ, or θ₁ (default: {DEFAULT.theta:g})",
    "base_alpha": f"α₂ (default: {DEFAULT_BASE.alpha:g})",
    "base_theta": f"θ₂ (default: {DEFAULT_BASE.theta:g})",
}
_OPTIONS = {
    "corpus": ["tokens"],
    "py": ["run", "draws", "alpha", "theta"],
    "hpy": ["run", "draws", *_PARAMETERS],
    "mhpy": ["run", "draws", *_PARAMETERS],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", choices=[*PROCESSES, "corpus"], help="plain, hierarchical or modified Pitman-Yor, or a corpus"
    )
    parser.add_argument("--out", metavar="PATH", help="the corpus's folder, or a Parquet file for the draws")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--tokens", type=_amount, metavar="N", help="the size of the corpus, such as 100M or 1B"
    )
    process = parser.add_argument_group("options of the processes")
    process.add_argument("--run", metavar="RUN", help="also keep the tables in this run, for its report")
    process.add_argument("--draws", type=_amount, metavar="N", help=f"default: {DEFAULT_DRAWS:,}")
    for name, meaning in _PARAMETERS.items():
        process.add_argument(_flag(name), type=float, metavar="X", help=meaning)


def run(args: argparse.Namespace) -> None:
    given = {name: x for name, x in keywords(args, "what", "out", "seed").items() if x is not None}
    if unused := [name for name in given if name not in _OPTIONS[args.what]]:
        takes = ", ".join(map(_flag, _OPTIONS[args.what]))
        raise InputError(f"{_flag(unused[0])} does not apply to {args.what}, which takes {takes}.")
    if args.what != "corpus":
        _draw(args, given)
    elif args.out is None or args.tokens is None:
        raise InputError("A corpus needs a size and a folder, such as --tokens 100M --out synthetic.")
    else:
        emit(args, simulate_corpus(args.out, tokens=args.tokens, seed=args.seed), _show_corpus)


def _draw(args: argparse.Namespace, options: dict[str, Any]) -> None:
    file = None if args.out is None else locate(args.out)
    if file and not file.name.lower().endswith(".parquet"):
        raise InputError(f"The draws are written as Parquet. End the name {file} in .parquet.")
    if file and file.exists():
        raise InputError(f"{file} exists. Name a new file.")
    result = simulate(args.what, seed=args.seed, **options)
    sequence = result.pop("sequence")
    if file:
        write_table(file, pa.table(sequence))
    emit(args, result, lambda limits: show_tables(*limit_tables(limits)))


def _amount(text: str) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?(?:e\d{1,2})?)([kmb]?)", re.sub("_", "", text.lower()))):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number like 50000, 100M or 1B")
    return int(Decimal(match[1]) * 1000 ** ["", "k", "m", "b"].index(match[2]))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _show_corpus(result: dict[str, Any]) -> None:
    wrote = "Wrote {tokens:,} tokens ({bytes:,} bytes) to {folder}.".format(**result)
    say(f"{wrote} Count them with --format tokens.")

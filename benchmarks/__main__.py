"""Time the product and its peers in turn. Run it while nothing else runs."""

import argparse
from pathlib import Path

from addcomp_spark.cli.output import show_tables
from benchmarks.bench import Bench
from benchmarks.cases import CASES, USUAL
from benchmarks.ratios import tables

_QUICK_SECONDS = 120


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="raw text, as for addcomp count")
    add("--work", type=Path, required=True, metavar="FOLDER", help="for runs and logs; results gather there")
    add("--glove", type=Path, metavar="FOLDER", help="where Stanford GloVe's programs are")
    add("--cases", nargs="*", choices=CASES, default=USUAL, help=f"default: {' '.join(USUAL)}")
    add("--min-count", type=int, default=201, metavar="N", help="default: %(default)s")
    add("--cores", type=int, default=2, metavar="N", help="for Spark and the peers (default: %(default)s)")
    add("--rounds", type=int, default=3, metavar="N", help="of the quick cases (default: %(default)s)")
    add("--peer-limit", type=float, metavar="SECONDS", help="stop a peer after this long, for a lower bound")
    args = parser.parse_args()
    if args.glove and not (args.glove / "cooccur").exists():
        parser.error(f"{args.glove} holds no program cooccur")
    glove = args.glove and args.glove.resolve()
    bench = Bench(args.corpus, args.work.resolve(), args.min_count, args.cores, glove, args.peer_limit)
    bench.claim()
    names = args.cases
    # Cases take turns, so that a machine whose speed drifts treats them alike.
    for _ in range(args.rounds):
        longest = {name: bench.longest_of(CASES[name]) for name in names}
        names = [name for name in names if longest[name] < _QUICK_SECONDS]
    show_tables(*tables(bench.results()))


main()

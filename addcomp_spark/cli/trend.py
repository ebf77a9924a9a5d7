"""Show how often words or phrases occur by a field of the documents, or list what rose and fell most."""

import argparse
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from addcomp_spark.api.trend import DEFAULT_CHANGES, find_trend
from addcomp_spark.cli.concordance import TEXT_HELP, add_where, open_corpus, show_fillers
from addcomp_spark.cli.output import cell, emit, print_table, say
from addcomp_spark.exploring.patterns import Pattern

Rows = list[dict[str, Any]]

_BAR_WIDTH, _SPARKLINE_WIDTH = 30, 40
_LEVELS, _PLAIN_LEVELS = "▁▂▃▄▅▆▇█", "_.:-=+*#"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("texts", nargs="*", metavar="TEXT", help=f"{TEXT_HELP}; put each in quotes")
    add("--by", required=True, metavar="FIELD", help='a field, decade, or SQL such as "year // 4 * 4"')
    add_where(parser)
    add("--top", type=int, default=DEFAULT_CHANGES, metavar="N", help="with no TEXT: how many (default: 10)")
    add("--to", metavar="FILE", help="a figure (.png, .svg, .pdf) or a table (.csv, .parquet, .json)")
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in ("by", "where", "top", "to", "overwrite")}
    emit(args, find_trend(args.run, args.texts, **options).to_pylist(), lambda rows: _show(rows, args))


def _show(rows: Rows, args: argparse.Namespace) -> None:
    trends = [list(own) for _, own in groupby(rows, itemgetter("text"))]
    if args.texts:
        for trend in trends:
            _show_trend(trend, args.by)
        corpus = open_corpus(args)
        for text in args.texts:
            show_fillers(corpus, Pattern.parse(corpus.store, text))
    elif trends:
        _show_changes([trend for trend in trends if trend[0]["keyness"] > 0], "Rose most")
        _show_changes([trend for trend in trends if trend[0]["keyness"] < 0], "Fell most")
    else:
        say("Nothing clearly rose or fell.")
    if args.to:
        say(f"Wrote {args.to}")


def _show_trend(rows: Rows, by: str) -> None:
    highest = max(row["per_million"] for row in rows) or 1
    for row in rows:
        row["group"] = str(row["group"])
        row["spread"] = f"{row['documents']:,} of {row['group_documents']:,}"
        row["interval"] = f"{row['low']:,.1f} to {row['high']:,.1f}"
        row["bar"] = _levels()[-1] * round(_BAR_WIDTH * row["per_million"] / highest)
    columns = [(by, "group", ""), ("count", "count", ","), ("documents", "spread", ">")]
    columns += [("per million", "per_million", ",.1f"), ("95% interval", "interval", ">"), ("", "bar", "")]
    print_table(rows, columns, rows[0]["text"])


def _show_changes(trends: list[Rows], title: str) -> None:
    if trends:
        rows = [
            trend[0] | {"count": sum(row["count"] for row in trend), "chart": _sparkline(trend)}
            for trend in trends
        ]
        span = f"{trends[0][0]['group']} to {trends[0][-1]['group']}"
        columns = [("word or term", "text", ""), ("count", "count", ","), ("keyness", "keyness", ",.0f")]
        print_table(rows, [*columns, (span, "chart", "")], title)


def _sparkline(rows: Rows) -> str:
    """Neighbouring groups share a character if there are many."""
    sizes = np.array([(row["count"], row["tokens"]) for row in rows])
    counts, tokens = np.array(
        [part.sum(axis=0) for part in np.array_split(sizes, min(len(rows), _SPARKLINE_WIDTH))]
    ).T
    rates, levels = counts / tokens, _levels()
    return "".join(levels[round(rate / rates.max() * (len(levels) - 1))] for rate in rates)


def _levels() -> str:
    return _LEVELS if cell(_LEVELS) == _LEVELS else _PLAIN_LEVELS

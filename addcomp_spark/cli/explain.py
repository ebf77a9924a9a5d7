"""Split a paraphrase's or an analogy's error into the terms of Allen and Hospedales."""

import argparse

import numpy as np
import pyarrow as pa

from addcomp_spark.cli.output import emit, print_table, say, show_tables
from addcomp_spark.errors import InputError
from addcomp_spark.papers.explain import ask
from addcomp_spark.papers.explain.paraphrases import DIRECTIONS
from addcomp_spark.papers.explain.questions import EXPLAINED
from addcomp_spark.papers.explain.set_counts import ExplainOptions
from addcomp_spark.report.content import Column
from addcomp_spark.report.sections.explanations import (
    CHANCE,
    COSINE,
    SIZES,
    TERMS,
    paraphrases_table,
    sections_table,
    success_table,
)
from addcomp_spark.storage.store import Stats

_SHOWN_CONTEXTS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--paraphrase", nargs="+", metavar="WORD", help="2 or 3 words, such as: man royal")
    what.add_argument("--analogy", nargs="+", metavar="WORD", help="4 words, such as: man king woman queen")
    what.add_argument("--paraphrases", metavar="FILE", help="lines like 'man royal' or 'man royal -> king'")
    what.add_argument("--analogies", metavar="FILE", help="an analogy data set")
    parser.add_argument("--word", help="what --paraphrase is held against (default: its best paraphrase)")
    parser.add_argument(
        "--smoothing",
        type=float,
        default=ExplainOptions.smoothing,
        metavar="X",
        help="the share of p(c) that is mixed into every p(c | ·) (default: %(default)s)",
    )
    parser.add_argument(
        "--min-picks",
        type=int,
        default=ExplainOptions.min_picks,
        metavar="N",
        help="a set with fewer counted contexts is too rare to estimate (default: %(default)s)",
    )
    parser.add_argument(
        "--dim",
        type=int,
        default=ExplainOptions.dim,
        help="of the analogies' embedding (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    options = {"smoothing": args.smoothing, "min_picks": args.min_picks, "dim": args.dim}
    if args.paraphrase:
        result, show = ask.explain_paraphrase(args.run, args.paraphrase, args.word, **options), _paraphrase
    elif args.word is not None:
        raise InputError("--word goes with --paraphrase. Leave it out.")
    elif args.analogy:
        result, show = ask.explain_analogy(args.run, args.analogy, **options), _analogy
    elif args.paraphrases is not None:
        result, show = ask.explain_paraphrases(args.run, args.paraphrases, **options), _paraphrases
    else:
        result, show = ask.explain_analogies(args.run, args.analogies, **options), _analogies
    if "contexts" in result:
        result["contexts"] = _most_different(result["contexts"])
    emit(args, {key: x.to_pylist() if isinstance(x, pa.Table) else x for key, x in result.items()}, show)


def _most_different(contexts: pa.Table) -> pa.Table:
    """The contexts that add most to the two divergences. The run holds them all."""
    p, p_star, rho = (contexts[name].to_numpy() for name in ("p", "p_star", "rho"))
    return contexts.take(np.argsort((p - p_star) * rho, kind="stable")[:_SHOWN_CONTEXTS])


def _paraphrase(result: Stats) -> None:
    words, word = f"{{{result['words']}}}", result["word"]
    say(
        f"{words} has {result['picks']:,} picks"
        + (f", and {word} has {result['word_picks']:,}." if word else ".")
    )
    if not _is_explained(result):
        return
    title = f"Lemma 1: PMI({word}) − Σ PMI = ρ + σ − τ (root mean squares)"
    print_table([result], [*SIZES, COSINE, CHANCE], title)
    means = [
        ("PMI*", "expected_word"),
        ("Σ PMI", "expected_sum"),
        ("KL", "kl"),
        ("σ", "expected_sigma"),
        ("τ", "tau"),
    ]
    title = "Theorem 4: PMI* = Σ PMI − KL + σ − τ (means under p(c | W))"
    print_table([result], [(heading, key, ".3f") for heading, key in means], title)
    _contexts(result, words, word)
    ranks: dict[int, Stats] = {}
    for row in result["best"]:
        ranks.setdefault(row["rank"], row).update(
            {row["direction"]: row["word"], f"{row['direction']} kl": row["kl"]}
        )
    columns: list[Column] = [("rank", "rank", ",")]
    for direction, heading in zip(DIRECTIONS, ("KL(W ‖ w)", "KL(w ‖ W)"), strict=True):
        columns += [("word", direction, ""), (heading, f"{direction} kl", ".3f")]
    own = {"forward": word, "forward kl": result["kl"], "reverse": word, "reverse kl": result["reverse_kl"]}
    print_table([*ranks.values(), own], columns, "The best paraphrases")
    say(f"{word} ranks {result['rank']:,} by the first and {result['reverse_rank']:,} by the second.")


def _analogy(result: Stats) -> None:
    whole, other = "{{{a_star} {b}}}".format(**result), "{{{b_star} {a}}}".format(**result)
    say("{a_star} − {a} + {b} is nearest to {answer}; {b_star} has rank {rank:,}.".format(**result))
    say(f"W = {whole} has {result['picks']:,} picks, and W* = {other} has {result['picks_star']:,}.")
    if not _is_explained(result):
        return
    embedded = {key: result[f"embedded_{key}"] for key in (*TERMS, "residual")}
    rows = [
        result | {"space": "PMI (Lemma 2), root mean square"},
        embedded | {"space": "embedding (Corollary 2.1), length"},
    ]
    columns = [("space", "space", ""), *SIZES, ("residual", "residual", ".3f"), COSINE, CHANCE]
    print_table(rows, columns, "Sizes of the terms")
    _contexts(result, whole, other)


def _is_explained(result: Stats) -> bool:
    if result["status"] != EXPLAINED:
        say(f"That is too rare to estimate: each needs {result['min_picks']:,} picks (see --min-picks).")
    else:
        print()
    return result["status"] == EXPLAINED


def _contexts(result: Stats, whole: str, other: str) -> None:
    columns = [
        ("context", "context", ""),
        (whole, "p", ".2%"),
        (other, "p_star", ".2%"),
        ("ρ", "rho", "+.2f"),
    ]
    print_table(result["contexts"], columns, "The contexts that differ most")


def _paraphrases(result: Stats) -> None:
    show_tables(paraphrases_table(result["items"], result["name"]))
    _footer(result)


def _analogies(result: Stats) -> None:
    show_tables(sections_table(result["name"], result["sections"]), success_table(result["success"]))
    _footer(result)


def _footer(result: Stats) -> None:
    statuses = ", ".join(f"{count:,} {status}" for status, count in result["statuses"].items())
    say(f"{statuses}. The tables are in the run, under {result['stage']}.")

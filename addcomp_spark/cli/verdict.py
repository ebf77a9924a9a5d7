"""The answer on one phrase, which `phrases` and `terms` both give."""

import argparse
from itertools import zip_longest
from typing import Any

from addcomp_spark.api.phrases import DEFAULT_CONTEXTS, explain_phrase
from addcomp_spark.cli.output import cell, emit, print_table, say
from addcomp_spark.phrases.verdict import HEADLINES, IDIOMATIC

Answer = dict[str, Any]


def explain(args: argparse.Namespace, words: list[str]) -> None:
    top = DEFAULT_CONTEXTS if args.top is None else args.top
    emit(args, explain_phrase(args.run, " ".join(words), top=top), _show)


def _show(answer: Answer) -> None:
    say(f"{answer['surface']}: {HEADLINES[answer['verdict']]}", style="bold")
    say(f"{answer['reason']}\n")
    if answer["neighbours"] or answer["composed_neighbours"]:
        pairs = zip_longest(answer["neighbours"], answer["composed_neighbours"], fillvalue={"text": ""})
        rows = [{"own": own["text"], "sum": composed["text"]} for own, composed in pairs]
        words = " + ".join(answer["phrase"].split(" "))
        print_table(rows, [("near its own vector", "own", ""), (f"near {words}", "sum", "")])
    for label, line in _figures(answer).items():
        say(f"  {label:<17} {line}")
    print()
    for key, label in ("under_predicted", "The sum misses"), ("over_predicted", "The sum wrongly expects"):
        if contexts := [row["context"] for row in answer[key]]:
            say(f"{label} these words near it: {', '.join(contexts)}")


def _figures(answer: Answer) -> dict[str, str]:
    def figure(name: str) -> str:
        return cell(answer[name], ".2f")

    count = f"{answer['count']:,}, in {answer['documents']:,} of the documents"
    if answer["rank"] is not None:
        count += f"; {answer['type']}, rank {answer['rank']:,} of {answer['of']:,}"
    parts = [
        f"{answer[part]} {figure(f'literal_{part}')}"
        for part in "st"
        if answer[f"literal_{part}"] is not None
    ]
    lines = {
        "count": count,
        "parts": f"{answer['s']} ({answer['count_s']:,}) + {answer['t']} ({answer['count_t']:,})",
        "compositionality": f"{figure('compositionality')} ({', '.join(parts)})",
        "bias": f"{figure('bias')} against a bound of {figure('bound')}",
        "weight": _weight(answer),
    }
    if not parts:
        del lines["compositionality"]
    if answer["noise"] is not None:
        lines["bias"] += f"; noise {figure('noise')}, and {figure('denoised_bias')} without it"
    return lines


def _weight(answer: Answer) -> str:
    if answer["weight"] is None:
        return "none, as the run has no model. `addcomp embed` makes one, and adds the neighbours."
    if answer["weight"]:
        return f"{answer['weight']:.2f} for its own vector in the model, and the rest for the sum"
    if answer["verdict"] == IDIOMATIC and answer["rank"] is None:
        return "0: the model adds its words. `terms --keep` and then `embed` give it a vector of its own."
    return "0: the model adds its words"

"""Reduce the counts to short vectors for words and phrases. With no options, use the default recipe."""

import argparse
from typing import Any

from addcomp_spark.cli.output import emit, keywords, print_table, say
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.embeddings.recipes import DEFAULT_DIM, DEFAULT_METHOD, OPTIONS
from addcomp_spark.embeddings.stored import DEFAULT_NAME, embedding_names, stage_name
from addcomp_spark.embeddings.train import embed
from addcomp_spark.storage.store import RunStore

_MIN_GOOD_COSINE = 0.9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN")
    add("--name", default=DEFAULT_NAME, help="what to call the embedding (default: %(default)s)")
    add("--method", choices=OPTIONS, help=f"default: {DEFAULT_METHOD}, or svd if one of its options is given")
    add(
        "--scheme",
        choices=SCHEMES,
        default="ordinary",
        help="nearfar tells word order (default: %(default)s)",
    )
    add("--dim", metavar="D", type=int, default=DEFAULT_DIM, help="dimensions (default: %(default)s)")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same vectors (default: 0)")
    epochs = ", ".join(f"{own['epochs']} for {method}" for method, own in OPTIONS.items() if "epochs" in own)
    add("--epochs", metavar="N", type=int, help=f"passes over the counts (default: {epochs})")
    add("--align-to", metavar="OTHER", help="turn the vectors into the space of this run or model file")
    add(
        "--overwrite", action="store_true", help="replace an embedding of this name that was made differently"
    )
    add, svd = parser.add_argument_group("options of svd").add_argument, OPTIONS["svd"]
    add("--transform", metavar="F", help="ln, sqrt, id, xlnx, pmi, ppmi, or such as power-0.3 (default: ln)")
    add("--exponent", metavar="E", type=float, help=f"vectors are U·Σ^E (default: {svd['exponent']})")
    add(
        "--power-iterations",
        metavar="N",
        type=int,
        help=f"more are more exact (default: {svd['power_iterations']})",
    )
    add("--oversample", metavar="N", type=int, help=f"extra columns, likewise (default: {svd['oversample']})")


def run(args: argparse.Namespace) -> None:
    emit(args, embed(**keywords(args)), show_embedding)


def show_alignment(summary: dict[str, Any]) -> None:
    if (cosine := summary.get("alignment")) is not None:
        advice = "" if cosine >= _MIN_GOOD_COSINE else " That is low, so encode your stored texts again."
        say(
            f"The vectors of {summary['name']!r} are in the space {summary['space']}. A passage's new vector "
            f"has a mean cosine of {cosine:.3f} to its earlier one.{advice}\n"
        )


def show_alignments(run: str) -> None:
    store = RunStore.open(run)
    for name in embedding_names(store):
        show_alignment(store.stats(stage_name(name)) | {"name": name})


def show_embedding(summary: dict[str, Any]) -> None:
    names = [(key, key, "") for key in ("name", "method", "scheme", "transform")]
    print_table([summary], [*names, *((key, key, ",") for key in ("dim", "words", "phrases"))])
    show_alignment(summary)
    if "terms" in summary:
        say(f"{summary['rare_words']:,} rarer words and {summary['terms']:,} terms have vectors too.")
    if bias := summary["bias"]:
        bands = [*(band for band in bias["bands"] if band["phrases"]), bias | {"band": "all"}]
        shares = [("within bound", "within", ".1%"), ("control", "control_within", ".1%")]
        columns = [("bound", "band", ""), ("phrases", "phrases", ","), *shares]
        print_table(bands, columns, "Bias against the bound, in the reduced space")
        say("The control pairs each phrase with the words of another.")

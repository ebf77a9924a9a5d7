"""What is timed. Each case starts from nothing but the input, so each includes the JVM's start."""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.bench import Bench
from benchmarks.peers import TERMS_MIN_COUNT
from benchmarks.standalone import read_events, standalone

# The paper's largest run has 85,000 words and 264,000 bigrams. This threshold gives as many on 100M tokens.
_WIDE_MIN_COUNT = 26
_LENGTHS = ("100M", "1B")


def peer(name: str, bench: Bench) -> None:
    if name == "glove" and bench.glove is None:
        print("Skipping glove: no --glove folder is named.", file=sys.stderr)
        return
    arguments = [
        bench.text(),
        bench.fresh(name),
        bench.min_count,
        bench.cores,
        *[bench.glove] * (name == "glove"),
    ]
    bench.time(name, sys.executable, "-m", "benchmarks.peers", name, *arguments, limit=bench.peer_limit)


def words(bench: Bench) -> None:
    bench.addcomp("embed", "embed", bench.count("count-word", *bench.tokenised(), "--kinds", "word"))


def kinds(bench: Bench) -> None:
    bench.addcomp("bias", "bias", bench.count("count-all", *bench.tokenised()))


def terms(bench: Bench) -> None:
    run = bench.count("count-for-terms", *bench.tokenised(), "--kinds", "word")
    bench.addcomp(
        "terms", "terms", run, "--min-count", TERMS_MIN_COUNT, "--to", run.parent / "terms.txt", "--overwrite"
    )


def raw(bench: Bench) -> None:
    bench.text()
    bench.count("count-raw", *bench.corpus, "--min-count", bench.min_count)


def small_memory(bench: Bench) -> None:
    run = bench.count("count-6g", *bench.tokenised(), "--memory", "6g")
    for command in ("bias", "embed"):
        bench.addcomp(f"{command}-6g", command, run, "--memory", "6g")


def width(bench: Bench) -> None:
    run = bench.count("count-wide", *bench.tokenised(), "--min-count", _WIDE_MIN_COUNT)
    for command in ("bias", "embed"):
        bench.addcomp(f"{command}-wide", command, run)


def length(bench: Bench) -> None:
    """Both at their default thresholds, which rise with the corpus as a user's would."""
    for size in _LENGTHS:
        bench.untimed("simulate", "corpus", "--tokens", size, "--out", corpus := bench.work / f"text-{size}")
        bench.count(f"count-{size}", corpus, "--format", "tokens")


def spread(bench: Bench) -> None:
    for workers in (1, 2):
        name = f"workers-{workers}"
        (folder := bench.fresh(f"cluster-{workers}")).mkdir()
        arguments = bench.tokenised()
        with standalone(folder, workers) as cluster:
            bench.count(name, *arguments, *cluster.settings(folder / "events"))
        # The executors are not the command's children, so their share of the work comes from Spark's log.
        figures = _task_figures(read_events(folder / "events", "TaskEnd"))
        bench.record(name, bench.results()[name] | {"cpu": None, "peak_bytes": None} | figures)


def _task_figures(tasks: list[dict]) -> dict[str, float]:
    seconds = defaultdict(list)
    for task in tasks:
        seconds[task["Stage ID"]].append(task["Task Metrics"]["Executor Run Time"] / 1000)
    ratios = [max(stage) / median(stage) for stage in seconds.values() if len(stage) > 2]
    written = (task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
    return {
        "task_seconds": sum(map(sum, seconds.values())),
        "shuffled": sum(written),
        "straggler": median(ratios or [1]),
        "worst_straggler": max(ratios, default=1),
    }


# The first group runs by default.
USUAL: dict[str, Callable[[Bench], None]] = {
    "glove": partial(peer, "glove"),
    "words": words,
    "kinds": kinds,
    "raw": raw,
    "terms": terms,
    **{name: partial(peer, name) for name in ("explode", "gensim", "mllib", "phrases")},
}
CASES = USUAL | {"memory": small_memory, "width": width, "length": length, "spread": spread}

"""What is timed. Each case starts from nothing but the input, so each includes the JVM's start."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import ADDCOMP, Bench
from benchmarks.peers import TERMS_MIN_COUNT
from benchmarks.standalone import read_events, standalone

# The paper's largest run has 85,000 words and 264,000 bigrams. This threshold gives as many on 100M tokens.
_WIDE_MIN_COUNT = 26
_LENGTHS = ("100M", "300M", "1B")
_LENGTHS_MEMORY = "10g"
# The default of gensim and of MLlib.
_PEERS_MIN_COUNT = 5
# In millions of tokens: one file of the reference corpus, and as much as MLlib takes in a few minutes.
_SMALL, _MEDIUM = 2.1, 20
# Each is a command and what follows the run. The others are measured against the first.
QUERIES = {
    "terms": ("terms", "--top", 5),
    "examples": ("examples", "heart"),
    "collocates": ("collocates", "heart"),
    "similar": ("similar", "heart"),
    "rare-phrase": ("phrases", "kick the bucket"),
    "common-phrase": ("phrases", "one of the most"),
    "search": ("search", "first landing on the moon"),
}
_QUERY_ROUNDS = 5
_DEMO = Path(__file__).parents[1] / "scripts" / "demo"


def peer(program: str, bench: Bench, *, min_count: int = 0, millions: float = 0) -> None:
    """By default on the whole text, at the benchmark's threshold."""
    name = f"{program}-{millions:g}M" if millions else program
    text = bench.head(millions) if millions else bench.text()
    arguments = [text, bench.fresh(name), min_count or bench.min_count, bench.cores]
    if program.startswith("glove"):
        if bench.glove is None:
            print(f"Skipping {name}: no --glove folder is named.", file=sys.stderr)
            return
        arguments.append(bench.glove)
    bench.time(name, sys.executable, "-m", "benchmarks.peers", program, *arguments, limit=bench.peer_limit)


def words(bench: Bench) -> None:
    bench.count("count-word", *bench.tokenised(), "--kinds", "word")


def kinds(bench: Bench) -> None:
    run = bench.count("count-all", *bench.tokenised())
    bench.addcomp("bias", "bias", run)
    bench.addcomp("ranking", "phrases", run)


def raw(bench: Bench) -> None:
    bench.text()
    bench.count("count-raw", *bench.corpus, "--min-count", bench.min_count)


def main_job(bench: Bench) -> None:
    bench.text()
    bench.count("run", *bench.corpus, "--min-count", bench.min_count, command="run")


def queries(bench: Bench) -> None:
    """On the run that the case `run` has left. As after an install, Python's bytecode is kept."""
    if not (run := bench.work / "run").exists():
        main_job(bench)
    python = "env", "PYTHONDONTWRITEBYTECODE=", f"PYTHONPYCACHEPREFIX={bench.work / 'bytecode'}", *ADDCOMP
    seconds = defaultdict(list)
    for _ in range(_QUERY_ROUNDS):
        for name, (command, *arguments) in QUERIES.items():
            before = _cpu_of_children()  # They end too soon for the samples that ``time`` takes.
            bench.time(f"query-{name}", *python, command, run, *arguments)
            seconds[f"query-{name}"].append(_cpu_of_children() - before)
    for name, own in seconds.items():
        bench.record(name, bench.results()[name] | {"cpu": median(own)})


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def vectors(bench: Bench) -> None:
    """The default embedding finds the terms too, and has a vector for every word that is seen three times."""
    bench.addcomp("embed", "embed", bench.count("count-for-embed", *bench.tokenised(), "--kinds", "word"))


def on_a_part(program: str, millions: float, bench: Bench) -> None:
    """From the start of the text to vectors, by the product and then by a peer."""
    options = "--format", "tokens", "--kinds", "word", "--min-count", _PEERS_MIN_COUNT
    run = bench.count(f"count-{millions:g}M", bench.head(millions), *options)
    bench.addcomp(f"embed-{millions:g}M", "embed", run)
    peer(program, bench, min_count=_PEERS_MIN_COUNT, millions=millions)


def demo(bench: Bench) -> None:
    """As after a fresh install, with no kernel compiled."""
    cache = f"NUMBA_CACHE_DIR={bench.fresh('kernels')}"
    bench.time("demo", "env", cache, _DEMO, bench.fresh("demo"))


def terms(bench: Bench) -> None:
    run = bench.count("count-for-terms", *bench.tokenised(), "--kinds", "word")
    bench.addcomp(
        "terms", "terms", run, "--min-count", TERMS_MIN_COUNT, "--to", run.parent / "terms.txt", "--overwrite"
    )


def small_memory(bench: Bench) -> None:
    """With the default master, which takes as many cores as the memory allows."""
    bench.count("run-2g", *bench.tokenised(), "--memory", "2g", "--master=local[*]", command="run")


def width(bench: Bench) -> None:
    run = bench.count("count-wide", *bench.tokenised(), "--min-count", _WIDE_MIN_COUNT)
    for command in ("bias", "embed"):
        bench.addcomp(f"{command}-wide", command, run)


def length(bench: Bench) -> None:
    """Each at its default threshold, which rises with the corpus as a user's would."""
    for size in _LENGTHS:
        if not any((corpus := bench.work / f"text-{size}").glob("*.txt")):
            bench.untimed("simulate", "corpus", "--tokens", size, "--out", bench.fresh(corpus.name))
        bench.count(f"run-{size}", corpus, "--format", "tokens", "--memory", _LENGTHS_MEMORY, command="run")


def spread(bench: Bench) -> None:
    """The whole job, with all that can be on the executors. Its log has the time of each stage."""
    for workers in (1, 2):
        name = f"workers-{workers}"
        (folder := bench.fresh(f"cluster-{workers}")).mkdir()
        arguments = bench.tokenised()
        with standalone(folder, workers) as cluster:
            options = *cluster.settings(folder / "events"), "--conf=spark.addcomp.measureOn=executors"
            bench.count(name, *arguments, *options, command="run")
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
    "run": main_job,
    "queries": queries,
    "vectors": vectors,
    "gensim": partial(peer, "gensim", min_count=_PEERS_MIN_COUNT),
    "small": partial(on_a_part, "gensim", _SMALL),
    "demo": demo,
}
CASES: dict[str, Callable[[Bench], None]] = USUAL | {
    "raw": raw,
    "terms": terms,
    "phrases": partial(peer, "phrases"),
    "explode": partial(peer, "explode"),
    "glove-vectors": partial(peer, "glove_vectors"),
    "mllib": partial(on_a_part, "mllib", _MEDIUM),
    "memory": small_memory,
    "width": width,
    "length": length,
    "spread": spread,
}

"""Queries a second by words, against bm25s: python -m benchmarks.search RUN FOLDER, with BEIR's layout."""

import json
import lzma
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from addcomp_spark.search.searcher import Searcher
from addcomp_spark.storage.store import RunStore

TOP, GENERATED, QUERY_WORDS, ROUNDS = 100, 2000, 12, 5


def read_texts(folder: Path, name: str) -> list[str]:
    [file] = folder.glob(f"{name}.jsonl*")
    content = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
    return [f"{record.get('title', '')} {record['text']}" for record in map(json.loads, content.splitlines())]


def generate(texts: list[str]) -> list[str]:
    rng, queries = np.random.default_rng(0), []
    for words in (texts[number].split() for number in rng.permutation(len(texts))[:GENERATED]):
        start = rng.integers(max(1, len(words) - QUERY_WORDS))
        queries.append(" ".join(words[start : start + QUERY_WORDS]))
    return queries


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main(run: str, folder: str) -> None:
    texts, peer = read_texts(Path(folder), "corpus"), bm25s.BM25()

    def tokenize(texts: list[str]) -> object:
        return bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("en"), show_progress=False)

    def ours(queries: list[str]) -> float:
        searcher = Searcher(RunStore.open(run))  # A new one remembers no words of the last round.
        list(searcher.rank(["opening the indexx"], top=TOP, by="words"))
        return cpu_seconds(lambda: list(searcher.rank(queries, top=TOP, by="words")))

    def theirs(queries: list[str]) -> float:
        return cpu_seconds(lambda: peer.retrieve(tokenize(queries), k=TOP, show_progress=False))

    peer.index(tokenize(texts), show_progress=False)
    for name, queries in {"own": read_texts(Path(folder), "queries"), "generated": generate(texts)}.items():
        rounds = [[ours(queries), theirs(queries)] for _ in range(ROUNDS)]
        rate, peer_rate = len(queries) / np.median(rounds, axis=0)
        print(f"{len(queries):,} {name} queries: {rate:,.0f} a second, and {peer_rate:,.0f} by bm25s")


if __name__ == "__main__":
    main(*sys.argv[1:])

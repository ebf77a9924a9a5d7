"""The scan and its counters of phrases, against plain loops over the sentences."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.counting import scan as scanning
from addcomp_spark.counting import shards
from addcomp_spark.counting.bigrams import bigram_counter
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.finders import OccurrenceCounter
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.engine.threads import ThreadEngine

WORDS = Lexicon(pa.array(list("abcd")), np.full(4, 10_000))
LOCAL, CLUSTER = (SimpleNamespace(engine=SimpleNamespace(is_cluster=each)) for each in (False, True))


@dataclass
class HeldBlock:
    """Sentences of word ids, each with its breaks. The id 4 is a word outside the lexicon."""

    sentences: list
    breaks: list
    reads: int = 0

    @property
    def tokens(self):
        return sum(map(len, self.sentences))

    def read(self):
        self.reads += 1
        lengths = np.array([len(sentence) for sentence in self.sentences], np.int32)
        tokens, breaks = np.concatenate(self.sentences).astype(np.int32), np.concatenate(self.breaks)
        words = pa.array(list("abcde"), pa.large_string())
        return TokenBlock(words, tokens, lengths, np.array([len(lengths)], np.int32), breaks)


@pytest.fixture(params=range(3))
def blocks(request, monkeypatch):
    monkeypatch.setattr(scanning, "choose_engine", lambda *_: ThreadEngine(2))
    rng = np.random.default_rng(request.param)

    def block():
        sentences = [rng.choice([0, 0, 0, 1, 1, 2, 3, 4], rng.integers(1, 14)).tolist() for _ in range(60)]
        return HeldBlock(sentences, [rng.random(len(sentence)) < 0.15 for sentence in sentences])

    return [block() for _ in range(3)]


def occurrences(blocks, length):
    """Each run of words without a break in it, and the four words on each side."""
    for block in blocks:
        for words, breaks in zip(block.sentences, block.breaks, strict=True):
            for i in range(len(words) - length + 1):
                if not breaks[i + 1 : i + length].any():
                    around = words[max(0, i - 4) : i] + words[i + length : i + length + 4]
                    yield tuple(words[i : i + length]), around


def test_no_bigram_crosses_a_break(blocks):
    counters = [bigram_counter(WORDS, 1, ordered=ordered) for ordered in (True, False)]
    pairs = [pair for pair, _ in occurrences(blocks, 2) if 4 not in pair]
    assert len(pairs) < sum(4 not in p for b in blocks for s in b.sentences for p in pairwise(s))
    expected = Counter(pairs), Counter(tuple(sorted(pair)) for pair in pairs)
    for found, plain in zip(scanning.scan(LOCAL, counters, blocks), expected, strict=True):
        assert dict(zip(zip(found.s, found.t, strict=True), found.counts, strict=True)) == plain
    assert [block.reads for block in blocks] == [1, 1, 1]


def test_phrases_of_any_length_are_counted_with_their_contexts(blocks):
    seen = [found for length in range(2, 7) for found in occurrences(blocks, length) if 4 not in found[0]]
    wanted = [*sorted({words for words, _ in seen})[::2], (3,) * 6]
    phrases = pa.array([" ".join(WORDS.words.take(list(ids)).to_pylist()) for ids in wanted])
    contexts = Contexts.of_phrases(phrases, np.full(len(wanted), 1000), WORDS, window=5)
    assert contexts.finder.trie.lengths.tolist() == list(map(len, wanted))
    counters = [
        OccurrenceCounter(contexts.finder, len(wanted)),
        MatrixCounter(contexts, lambda _, rows: rows),
    ]
    counts, (rows,) = scanning.scan(LOCAL, counters, blocks)
    assert counts.tolist() == [sum(words == phrase for words, _ in seen) for phrase in wanted]
    for phrase, row in zip(wanted, rows.toarray(), strict=True):
        around = Counter(word for words, near in seen if words == phrase for word in near)
        assert row.tolist() == [around[word] for word in range(4)]


@pytest.mark.parametrize("store, memory, tasks", [(LOCAL, "8g", 2), (LOCAL, "2g", 4), (CLUSTER, "2g", 2)])
def test_tasks_take_half_the_tokens_if_they_share_a_tight_memory(monkeypatch, store, memory, tasks):
    monkeypatch.setenv("ADDCOMP_MEMORY", memory)
    monkeypatch.setattr(scanning, "choose_engine", lambda *_: ThreadEngine(1))
    monkeypatch.setattr(shards, "SHARD_TOKENS", 4)
    made = []
    monkeypatch.setattr(scanning, "Shard", lambda stored: made.append(stored) or shards.Shard(stored))
    blocks = [HeldBlock([[0, 1]], [[False, False]]) for _ in range(4)]
    phrases = pa.array([" ".join(WORDS.words[:2].to_pylist())])
    finder = Contexts.of_phrases(phrases, np.array([4]), WORDS, window=5).finder
    (counts,) = scanning.scan(store, [OccurrenceCounter(finder, 1)], blocks)
    assert (len(made), counts.tolist()) == (tasks, [4])

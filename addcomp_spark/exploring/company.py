"""Counting the words and terms that stand near a phrase."""

from __future__ import annotations

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.exploring.search import BlockCounter, Search, sentences_at
from addcomp_spark.storage.store import RunStore

_COUNTS = ("before", "after", "together")


def count_company(store: RunStore, search: Search, window: int, terms: Search) -> tuple[pa.Table, int]:
    """Each ``text`` within the window, and the number of the phrase's own occurrences.

    ``before`` and ``after`` count a word's or a term's occurrences on that side of the phrase. ``together``
    counts those on either side, each once. A term is near if its nearest word is.
    """
    table = BlockCounter(partial(_count_block, search, window, terms), _added).run(store)
    is_own = pc.is_null(table["text"])
    return table.filter(pc.invert(is_own)), table.filter(is_own)["together"][0].as_py()


def count_words(store: RunStore, words: list[str]) -> np.ndarray:
    """How often each occurs. The lexicon tells, unless it is a rare one."""
    table = BlockCounter(partial(_count_words, pa.array(words, pa.large_string()))).run(store)
    return np.bincount(table["word"], table["count"], len(words)).astype(np.int64)


def _count_block(search: Search, window: int, terms: Search, stored: StoredBlock) -> pa.Table:
    block = stored.read()
    sentences, _, _ = sentences_at(block, search.find(block).starts)
    block = block.keep_sentences(np.bincount(sentences, minlength=len(block.sentence_lengths)) > 0)
    _, starts, stops = search.find(block)
    is_before, is_after, is_own = _surroundings(block, starts, stops, window)
    words = _by_side(block.words, block.tokens, is_before & ~is_own, is_after & ~is_own)
    found = terms.find(block)
    own_so_far = np.concatenate([[0], np.cumsum(is_own)])
    is_apart = own_so_far[found.starts] == own_so_far[found.stops]
    sides = is_before[found.stops - 1] & is_apart, is_after[found.starts] & is_apart
    # The row without a text counts the phrase itself.
    own = pa.table({"text": [None], "before": [0], "after": [0], "together": [len(starts)]}, words.schema)
    return pa.concat_tables([own, words, _by_side(terms.phrases, found.phrases, *sides)])


def _surroundings(block: TokenBlock, starts: np.ndarray, stops: np.ndarray, window: int) -> list[np.ndarray]:
    """For each token, whether it is in the window before an occurrence, in that after one, and inside one."""
    _, firsts, ends = sentences_at(block, starts)
    before, after = (np.maximum(firsts, starts - window), starts), (stops, np.minimum(ends, stops + window))
    size = len(block.tokens) + 1
    return [
        np.cumsum(np.bincount(opens, minlength=size) - np.bincount(closes, minlength=size))[:-1] > 0
        for opens, closes in (before, after, (starts, stops))
    ]


def _by_side(texts: pa.Array, ids: np.ndarray, is_before: np.ndarray, is_after: np.ndarray) -> pa.Table:
    counts = [
        np.bincount(ids[chosen], minlength=len(texts))
        for chosen in (is_before, is_after, is_before | is_after)
    ]
    return pa.table([texts, *counts], ["text", *_COUNTS]).filter(counts[-1] > 0)


def _added(table: pa.Table) -> pa.Table:
    sums = table.group_by("text", use_threads=False).aggregate([(name, "sum") for name in _COUNTS])
    return sums.rename_columns({f"{name}_sum": name for name in _COUNTS}).select(table.column_names)


def _count_words(words: pa.Array, stored: StoredBlock) -> pa.Table:
    block = stored.read()
    counts = np.bincount(block.tokens, minlength=len(block.words))
    return pa.table({"word": pc.index_in(block.words, words), "count": counts}).drop_null()

"""Choosing occurrences to show: a sample that takes one from every document before a second from any."""

from __future__ import annotations

import zlib
from functools import partial

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.exploring.search import BlockCounter, Matches, Search, sentences_at
from addcomp_spark.storage.store import RunStore

# Occurrences that agree in this many words on each side are copies of one another.
_REACH = 8
_OFFSETS = np.array([*range(-_REACH, 0), *range(_REACH)])
_SCATTER = np.random.PCG64(0).random_raw(len(_OFFSETS))
# Of a very frequent phrase, a block looks closely at no more than this many occurrences for each one wanted.
_CANDIDATES = 50


def sample_occurrences(store: RunStore, search: Search, most: int | None) -> pa.Table:
    """For each phrase in turn, at most so many: their ``phrase``, ``block``, ``start`` and ``stop``.

    The order follows a hash of the words round them, so it is always the same. Copies come last.
    """
    return BlockCounter(partial(_sample_block, search, most), partial(_best, most)).run(store)


def _sample_block(search: Search, most: int | None, stored: StoredBlock) -> pa.Table:
    block = stored.read()
    matches = search.find(block)
    sentences, _, _ = sentences_at(block, matches.starts)
    documents = np.searchsorted(np.cumsum(block.document_lengths), sentences, side="right")
    shuffled = np.random.default_rng(stored.tokens).permutation(len(documents))
    turns = np.empty(len(documents), np.int64)
    turns[shuffled] = _earlier_equals((matches.phrases << 32 | documents)[shuffled])
    chosen = shuffled[np.argsort(turns[shuffled], kind="stable")]
    if most:
        chosen = chosen[_earlier_equals(matches.phrases[chosen]) < most * _CANDIDATES]
    matches = Matches(*(column[chosen] for column in matches))
    columns = {
        "phrase": matches.phrases,
        "block": pa.repeat(str(stored.file), len(chosen)),
        "start": matches.starts,
        "stop": matches.stops,
        "turn": turns[chosen],
        "hash": _hashes(block, matches),
    }
    return _best(most, pa.table(columns))


def _hashes(block: TokenBlock, matches: Matches) -> np.ndarray:
    _, firsts, stops = sentences_at(block, matches.starts)
    places = np.where(_OFFSETS < 0, matches.starts[:, None], matches.stops[:, None]) + _OFFSETS
    is_inside = (firsts[:, None] <= places) & (places < stops[:, None])
    neighbours = block.tokens.take(places, mode="clip")
    used = np.flatnonzero(np.bincount(neighbours.ravel()))
    of_word = np.zeros(len(block.words), np.uint64)
    of_word[used] = [zlib.crc32(word.encode()) for word in block.words.take(used).to_pylist()]
    # A phrase that is a whole sentence, such as a heading, sums to 0. The inverted bits put it last.
    return (of_word[neighbours] * is_inside) @ _SCATTER + ~matches.phrases.astype(np.uint64)


def _best(most: int | None, table: pa.Table) -> pa.Table:
    table = table.sort_by([(name, "ascending") for name in ("turn", "hash", "block", "start")])
    phrases, is_copy = table["phrase"].to_numpy(), _earlier_equals(table["hash"].to_numpy()) > 0
    order = np.lexsort([is_copy, phrases])
    return table.take(order[_earlier_equals(phrases[order]) < most] if most else order)


def _earlier_equals(values: np.ndarray) -> np.ndarray:
    """For each value, how often it has come before."""
    order = np.argsort(values, kind="stable")
    earlier = np.empty(len(values), np.int64)
    earlier[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return earlier

"""Choosing occurrences to show: a sample that takes one from every document before a second from any."""

import zlib
from functools import partial

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.corpus.sampling import mixed
from addcomp_spark.documents.matcher import Matcher, Matches, ranges_at
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus

# Occurrences that agree in this many words on each side are copies of one another.
_REACH = 8
_OFFSETS = np.array([*range(-_REACH, 0), *range(_REACH)])
_SCATTER = np.random.PCG64(0).random_raw(len(_OFFSETS))
# Of a very frequent phrase, a block looks closely at no more than this many occurrences for each one wanted.
_CANDIDATES = 10
_NUMBERS = dict.fromkeys(("phrase", "document", "section", "offset", "length", "turn"), pa.int64())
_SCHEMA = pa.schema(_NUMBERS | {"block": pa.string(), "hash": pa.uint64(), "rank": pa.uint64()})


def sample_occurrences(corpus: Subcorpus, matcher: Matcher, limit: int | None) -> pa.Table:
    """For each phrase in turn, at most so many. The order is random but always the same, with copies last.

    A row has the ``phrase``, its ``document``, ``block`` and ``section``, ``offset`` and ``length``.
    """
    found = corpus.scan(partial(_sample_block, matcher, limit), matcher)
    return _best(limit, pa.concat_tables([_SCHEMA.empty_table(), *found]))


def sample_word(corpus: Subcorpus, word: Matcher, limit: int) -> pa.Table:
    """The same for one word. The index names the documents that come first, and seldom is another read."""
    holders = np.unique(np.hstack([np.empty(0, int), *corpus.scan(lambda found: found.documents, word)]))
    chosen = np.zeros(len(corpus.chosen), bool)
    chosen[holders[np.argsort(_ranks(holders, np.zeros_like(holders)))[:limit]]] = True
    sample = sample_occurrences(Subcorpus(corpus.documents, chosen), word, limit)
    is_enough = not sample["turn"].to_numpy().any() and not _comes_last(sample).any()
    return sample if is_enough or len(holders) <= limit else sample_occurrences(corpus, word, limit)


def _sample_block(matcher: Matcher, limit: int | None, excerpt: Excerpt) -> pa.Table:
    block = excerpt.read()
    matches = matcher.find(block)
    sections = ranges_at(block.section_starts, matches.starts)
    documents, offsets = excerpt.documents[sections], matches.starts - block.section_starts[sections]
    sections = np.flatnonzero(excerpt.sections)[sections]
    # An occurrence's turn is its rank among those of its phrase in its document.
    shuffled = np.argsort(_ranks(sections, offsets))
    turns = np.empty(len(documents), np.int64)
    turns[shuffled] = _earlier_equals((matches.phrases << 40 | documents)[shuffled])
    ranks = _ranks(documents, matches.phrases)
    chosen = np.lexsort([ranks, turns])
    if limit:
        chosen = chosen[_earlier_equals(matches.phrases[chosen]) < limit * _CANDIDATES]
    numbers = matches.phrases, documents, sections, offsets, matches.stops - matches.starts, turns
    columns = [column[chosen] for column in numbers]
    block_name = pa.repeat(str(excerpt.part.block.file), len(chosen))
    table = pa.table(
        [*columns, block_name, _hashes(block, matches.take(chosen)), ranks[chosen]], schema=_SCHEMA
    )
    return _best(limit, table)


def _ranks(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A random number for each pair."""
    return mixed(mixed(first.astype(np.uint64)) + second.astype(np.uint64))


def _hashes(block: TokenBlock, matches: Matches) -> np.ndarray:
    """Of the words round each match. It is 0 for a phrase that is a whole sentence, such as a heading."""
    sentences = ranges_at(block.sentence_starts, matches.starts)[:, None]
    positions = np.where(_OFFSETS < 0, matches.starts[:, None], matches.stops[:, None]) + _OFFSETS
    is_inside = (block.sentence_starts[sentences] <= positions) & (
        positions < block.sentence_starts[sentences + 1]
    )
    neighbours = block.tokens.take(positions, mode="clip")
    used = np.flatnonzero(np.bincount(neighbours.ravel()))
    of_word = np.zeros(len(block.words), np.uint64)
    of_word[used] = [zlib.crc32(word.encode()) for word in block.words.take(used).to_pylist()]
    return (of_word[neighbours] * is_inside) @ _SCATTER


def _best(limit: int | None, table: pa.Table) -> pa.Table:
    table = table.sort_by(
        [(name, "ascending") for name in ("turn", "rank", "hash", "block", "section", "offset")]
    )
    phrases = table["phrase"].to_numpy()
    # A document that spans blocks has had a first turn in each.
    turns = _earlier_equals(phrases << 40 | table["document"].to_numpy())
    table = table.set_column(_SCHEMA.get_field_index("turn"), "turn", pa.array(turns))
    order = np.lexsort([turns, _comes_last(table), phrases])
    return table.take(order[_earlier_equals(phrases[order]) < limit] if limit else order)


def _comes_last(table: pa.Table) -> np.ndarray:
    """Whether each occurrence is a heading or the copy of an earlier one."""
    hashes = table["hash"].to_numpy()
    return (hashes == 0) | (_earlier_equals(hashes + table["phrase"].to_numpy().astype(np.uint64)) > 0)


def _earlier_equals(values: np.ndarray) -> np.ndarray:
    """For each value, how often it has come before."""
    order = np.argsort(values, kind="stable")
    is_first = np.diff(values[order], prepend=values[order[:1]]) != 0
    indices = np.arange(len(values))
    earlier = np.empty(len(values), np.int64)
    earlier[order] = indices - np.maximum.accumulate(indices * is_first)
    return earlier

"""How each candidate for a term is used: its capitals, its neighbours, and the variety of its sentences."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.counting.hashing import LOOK_AHEAD
from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.jit import kernel
from addcomp_spark.terms.clauses import ClauseReader, Clauses, mixed
from addcomp_spark.terms.counters import TableCounter

# The surroundings of an occurrence are the word pairs this near to it in its sentence.
_REACH = 8
# They are hashed to so many signs, of which like surroundings share most (Charikar's SimHash).
_SIGNS = 16
_LOW_HALVES = np.uint64(0x0F0F0F0F0F0F0F0F)
# Odds in steps of this size add up exactly in any order.
_STEP = 2.0**-5
_COUNTS, _DOCUMENTS, _USES, _FREE, _CLOSES, _ALONE, _INSIDE, _NAMED, _LAST_NAMED, _SKETCH = range(10)
_TITLE, _LOWER = 1, -1
_CACHE_LINE = 8  # in entries of the table


@dataclass(frozen=True)
class Usage:
    """Arrays by candidate. All but the first two weigh a repeated sentence as one."""

    counts: np.ndarray
    sections: np.ndarray
    uses: np.ndarray
    free: np.ndarray  # the uses that have a break or a function word on both sides
    closes: np.ndarray  # those that end a clause
    alone: np.ndarray  # those that are a whole clause
    capitals: np.ndarray  # the share that is written as a name
    last_capitals: np.ndarray  # the share whose last word has a capital
    likeness: np.ndarray  # of the surroundings of two uses: 0 if they are unrelated, 1 if they are the same

    @property
    def is_name(self) -> np.ndarray:
        return self.capitals >= 0.5

    @property
    def spread(self) -> np.ndarray:
        """Between the uses and the sections, so that one section's favourite counts for less."""
        return np.sqrt(self.uses * np.minimum(self.sections, self.uses))

    @staticmethod
    def counter(reader: ClauseReader, trie: Trie, topicality: np.ndarray) -> TableCounter:
        # Rare words, which come last, are content words.
        plainness = np.round(np.append(1 - topicality, 0) / _STEP) * _STEP
        note = partial(_note_block, trie, plainness)
        return TableCounter(reader, note, (len(trie.lengths), _SKETCH + _SIGNS), with_text=True)

    @staticmethod
    def of_table(table: np.ndarray) -> Usage:
        counts, sections, uses, free, closes, alone, inside, named, last_named = table[:, :_SKETCH].T
        capitals = named / (inside + 0.5)
        pairs = np.maximum(uses * (uses - 1), 1)
        likeness = (np.square(table[:, _SKETCH:]).mean(axis=1) - uses) / pairs
        likeness = np.clip(likeness - np.sqrt(2 / _SIGNS / pairs), 0, 1)  # Less its standard error.
        return Usage(
            counts.astype(np.int64),
            sections.astype(np.int64),
            uses,
            free,
            closes,
            alone,
            capitals,
            last_named / np.maximum(uses, 1),
            likeness,
        )


def _note_block(trie: Trie, plainness: np.ndarray, clauses: Clauses, table: np.ndarray) -> None:
    ids, starts, weights, cases = clauses.ids, clauses.starts, clauses.weights, _cases(clauses)
    positions, rows = trie.match(ids, starts)
    positions, lengths = positions.astype(np.int64), trie.lengths
    sentences = clauses.sentences[positions]
    firsts, ends = clauses.sentence_starts[sentences], clauses.sentence_starts[sentences + 1]
    _note_spread(rows, clauses.documents[positions], np.full(len(table), -1, np.int32), table)
    _note_edges(positions, lengths, rows, firsts, ids, starts, weights, cases, plainness, table)
    _note_surroundings(positions, lengths, rows, firsts, ends, _votes_before(ids), weights, table)


def _cases(clauses: Clauses) -> np.ndarray:
    """For each token. A number or an acronym is neutral: "Apollo 11" is a name, and "HIV-1 LTR" is not."""
    block = clauses.text
    assert block is not None
    is_title = pc.match_substring_regex(block.spellings, r"(^|\PL)\p{Lu}\pM*\p{Ll}")
    cases = pc.if_else(is_title, _TITLE, pc.if_else(pc.utf8_is_lower(block.spellings), _LOWER, 0))
    return cases.to_numpy().astype(np.int8)[block.spelling_ids]


@kernel
def _prefetch_row(table: np.ndarray, rows: np.ndarray, now: int, first: int, stop: int) -> None:
    """These columns, of a row whose turn is coming."""
    start = np.int64(rows[min(now + LOOK_AHEAD, len(rows) - 1)]) * table.shape[1]
    for column in range(first, stop, _CACHE_LINE):
        prefetch(table, start + column)
    prefetch(table, start + stop - 1)


@kernel
def _note_spread(
    rows: np.ndarray, documents: np.ndarray, last_seen_in: np.ndarray, table: np.ndarray
) -> None:
    for i, row in enumerate(rows):
        _prefetch_row(table, rows, i, _COUNTS, _USES)
        table[row, _COUNTS] += 1
        table[row, _DOCUMENTS] += last_seen_in[row] != documents[i]
        last_seen_in[row] = documents[i]


@kernel
def _note_edges(
    positions: np.ndarray,
    lengths: np.ndarray,
    rows: np.ndarray,
    sentence_starts: np.ndarray,
    ids: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    cases: np.ndarray,
    plainness: np.ndarray,
    table: np.ndarray,
) -> None:
    for i, position in enumerate(positions):
        _prefetch_row(table, rows, i, _USES, _SKETCH)
        row, end, weight = rows[i], position + lengths[rows[i]], np.float64(weights[position])
        before = 1.0 if starts[position] else plainness[ids[position - 1]]
        after = 1.0 if starts[end] else plainness[ids[end]]
        is_inside = position > sentence_starts[i]  # A capital that starts a sentence says nothing.
        table[row, _USES] += weight
        table[row, _FREE] += weight * before * after
        table[row, _CLOSES] += weight * starts[end]
        table[row, _ALONE] += weight * (starts[position] and starts[end])
        table[row, _INSIDE] += weight * is_inside
        table[row, _NAMED] += weight * (is_inside and cases[position] + cases[end - 1] >= _TITLE)
        table[row, _LAST_NAMED] += weight * (cases[end - 1] == _TITLE)


@kernel
def _votes_before(ids: np.ndarray) -> np.ndarray:
    """The word pair at each position casts 16 votes from 0 to 15, in the bytes of two numbers.

    These are their running sums. They overflow, but the difference over a few positions is exact.
    """
    sums = np.zeros((len(ids) + 1, 2), np.uint64)
    for pair in range(len(ids) - 1):
        votes = mixed(mixed(np.uint64(0), ids[pair]), ids[pair + 1])
        sums[pair + 1, 0] = sums[pair, 0] + (votes & _LOW_HALVES)
        sums[pair + 1, 1] = sums[pair, 1] + (votes >> np.uint64(4) & _LOW_HALVES)
    return sums


@kernel
def _note_surroundings(
    positions: np.ndarray,
    lengths: np.ndarray,
    rows: np.ndarray,
    sentence_starts: np.ndarray,
    sentence_ends: np.ndarray,
    votes: np.ndarray,
    weights: np.ndarray,
    table: np.ndarray,
) -> None:
    for i, position in enumerate(positions):
        _prefetch_row(table, rows, i, _SKETCH, _SKETCH + _SIGNS)
        first, after = max(position - _REACH, sentence_starts[i]), position + lengths[rows[i]]
        before, last = max(first, position - 1), max(after, min(after + _REACH, sentence_ends[i]) - 1)
        pairs, weight, sketch = before - first + last - after, weights[position], table[rows[i], _SKETCH:]
        for half in range(2):
            sums = votes[before, half] - votes[first, half] + votes[last, half] - votes[after, half]
            for byte in range(_SIGNS // 2):
                lead = 2 * (np.int64(sums >> np.uint64(8 * byte)) & 255) - 15 * pairs
                sketch[2 * byte + half] += weight * min(max(lead, -1), 1)

"""How each word is used, which tells function words from content words in any language."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from addcomp_spark.jit import kernel
from addcomp_spark.terms.clauses import ClauseReader, Clauses
from addcomp_spark.terms.counters import TableCounter

# About a paragraph or an abstract, which keeps to one topic.
PASSAGE_WORDS = 200
# Each use of a word is credited with this many repeats. So a word that is rarer than 1 in 10,000, and whose
# spread says little, passes for a content word.
_PRIOR_REPEATS = PASSAGE_WORDS / 10_000
_COLUMNS = _USES, _OPENS, _CLOSES, _REPEATS, _OTHERS = range(5)


@dataclass(frozen=True)
class WordStats:
    """Arrays by word id."""

    uses: np.ndarray
    topicality: np.ndarray  # the share of its repeats within a passage that chance does not explain
    opening: np.ndarray  # how often it starts a clause, where the average word has 1
    closing: np.ndarray  # the same for ending one
    total: float  # the uses of all words, rare ones too
    clause_rate: float  # the share of all words that end a clause

    @staticmethod
    def counter(reader: ClauseReader) -> TableCounter:
        """Its last row is for all the rare words."""
        return TableCounter(reader, _note_block, (len(reader.lexicon) + 1, len(_COLUMNS)))

    @staticmethod
    def of_table(table: np.ndarray) -> WordStats:
        total = table[:, _USES].sum()
        uses, opens, closes, repeats, others = table[:-1].T
        by_chance = others * uses / total
        topicality = 1 - by_chance / np.maximum(repeats + _PRIOR_REPEATS * uses, by_chance + 1e-9)
        rate = closes.sum() / max(uses.sum(), 1)
        return WordStats(uses, topicality, lift(opens, uses * rate), lift(closes, uses * rate), total, rate)


def lift(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Their ratio, drawn towards 1 where both are small."""
    return (seen + 1) / (expected + 1)


def _note_block(clauses: Clauses, table: np.ndarray) -> None:
    in_passage = np.zeros(len(table), np.int32)
    _note(clauses.ids, clauses.starts, clauses.weights, clauses.document_starts, in_passage, table)


@kernel
def _note(
    ids: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    document_starts: np.ndarray,
    in_passage: np.ndarray,
    table: np.ndarray,
) -> None:
    for document in range(len(document_starts) - 1):
        for first in range(document_starts[document], document_starts[document + 1], PASSAGE_WORDS):
            end = min(first + PASSAGE_WORDS, document_starts[document + 1])
            for word in ids[first:end]:
                in_passage[word] += 1
            for position in range(first, end):
                word, weight = ids[position], np.float64(weights[position])
                table[word, _USES] += weight
                table[word, _OPENS] += weight * starts[position]
                table[word, _CLOSES] += weight * starts[position + 1]
                table[word, _REPEATS] += weight * (in_passage[word] - 1)
                table[word, _OTHERS] += weight * (end - first - 1)
            for word in ids[first:end]:
                in_passage[word] = 0

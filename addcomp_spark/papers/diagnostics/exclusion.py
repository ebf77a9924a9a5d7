r"""The exclusion targets s/t\s: the tokens of t that are not next to s (Definition 6).

Their contexts are t's, less those of the tokens of t that are next to s. The latter have a word's window and
not a phrase's, so they need a count of their own.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.finders import PhraseFinder
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matching import Occurrences, Trie
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.counting.targets import Targets
from addcomp_spark.vectors.products import row_sums

SampledRows = tuple[csr_array, np.ndarray]


@dataclass(frozen=True)
class ColumnSample:
    """Some columns of a count matrix, and the sums of its whole rows."""

    counts: csc_array
    totals: np.ndarray

    @staticmethod
    def cut(contexts: np.ndarray, rows: csr_array) -> SampledRows:
        return rows[:, contexts], row_sums(rows)

    @staticmethod
    def stack(pieces: list[SampledRows]) -> ColumnSample:
        counts, totals = zip(*pieces, strict=True)
        return ColumnSample(vstack(counts, format="csr").tocsc(), np.concatenate(totals))

    def column(self, index: int) -> np.ndarray:
        cells = slice(*self.counts.indptr[index : index + 2])
        dense = np.zeros(len(self.totals), np.int64)
        dense[self.counts.indices[cells]] = self.counts.data[cells]
        return dense

    def shares(self) -> csc_array:
        shares = self.counts.astype(np.float64)
        shares.data /= self.totals[shares.indices]
        return shares


@dataclass(frozen=True)
class Exclusions:
    r"""For m phrases of two different words: t/s\t in rows 0 to m − 1, and s/t\s in the next m."""

    words: ColumnSample
    beside_partner: ColumnSample
    word_ids: np.ndarray

    @staticmethod
    def count(counts: Counts, phrases: Targets, words: ColumnSample, contexts: np.ndarray) -> Exclusions:
        finder = partial(_find_beside_partner, counts.lexicon, phrases)
        offsets = KINDS["word"].offsets(counts.window)
        beside = Contexts(counts.lexicon, finder, offsets, np.tile(phrases.counts, 2))
        counter = MatrixCounter(beside, lambda _, rows: ColumnSample.cut(contexts, rows), ColumnSample.stack)
        [columns] = scan(counts.store, [counter])
        return Exclusions(words, columns, np.concatenate([phrases.s, phrases.t]))

    def column(self, index: int) -> np.ndarray:
        return self.words.column(index)[self.word_ids] - self.beside_partner.column(index)

    @property
    def totals(self) -> np.ndarray:
        return self.words.totals[self.word_ids] - self.beside_partner.totals


def _find_beside_partner(lexicon: Lexicon, phrases: Targets, shard: Shard, gap: int) -> Occurrences:
    stream = shard.stream(lexicon, gap)
    firsts, ids = PhraseFinder(Trie.of_bigrams(lexicon, phrases, ordered=False))(shard, gap)
    # The t of "s t s" is in two occurrences of the phrase, but is one token.
    is_new = np.ones(len(ids), bool)
    is_new[1:] = (np.diff(firsts) > 1) | (np.diff(ids) != 0)
    positions, ids = np.concatenate([firsts[is_new], firsts + 1]), np.concatenate([ids[is_new], ids])
    return positions, ids + np.int32(len(phrases)) * (stream[positions] != phrases.s[ids])

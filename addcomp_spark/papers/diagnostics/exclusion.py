r"""The exclusion targets s/t\s: the tokens of t that are not next to s (Definition 6).

Their contexts are t's, less those of the tokens of t that are next to s. The latter have a word's window and
not a phrase's, so they need a count of their own.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.tables import Targets
from addcomp_spark.counting.tally import Tally, find_bigrams, run_tally
from addcomp_spark.vectors.products import row_sums

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Piece = tuple[csr_array, np.ndarray]


@dataclass(frozen=True)
class Columns:
    """Some columns of a count matrix, and the sums of its whole rows."""

    counts: csc_array
    totals: np.ndarray

    @staticmethod
    def cut(contexts: np.ndarray, rows: csr_array) -> Piece:
        return rows[:, contexts], row_sums(rows)

    @staticmethod
    def stack(pieces: list[Piece]) -> Columns:
        counts, totals = zip(*pieces, strict=True)
        return Columns(vstack(counts, format="csr").tocsc(), np.concatenate(totals))

    def column(self, place: int) -> np.ndarray:
        cells = slice(*self.counts.indptr[place : place + 2])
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

    words: Columns
    beside_partner: Columns
    word_ids: np.ndarray

    @staticmethod
    def count(
        spark: SparkSession, counts: Counts, phrases: Targets, words: Columns, contexts: np.ndarray
    ) -> Exclusions:
        find, offsets = partial(_find_beside_partner, phrases), KINDS["word"].offsets(counts.window)
        tally = Tally(counts.lexicon, find, offsets, np.tile(phrases.counts, 2))
        blocks = stored_blocks(counts.store)
        pieces = run_tally(spark, blocks, tally, lambda _, rows: Columns.cut(contexts, rows))
        return Exclusions(words, Columns.stack(pieces), np.concatenate([phrases.s, phrases.t]))

    def column(self, place: int) -> np.ndarray:
        return self.words.column(place)[self.word_ids] - self.beside_partner.column(place)

    @property
    def totals(self) -> np.ndarray:
        return self.words.totals[self.word_ids] - self.beside_partner.totals


def _find_beside_partner(phrases: Targets, stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    firsts, ids = find_bigrams(phrases, False, stream)
    # The t of "s t s" is in two occurrences of the phrase, but is one token.
    is_new = np.ones(len(ids), bool)
    is_new[1:] = (np.diff(firsts) > 1) | (np.diff(ids) != 0)
    positions, ids = np.concatenate([firsts[is_new], firsts + 1]), np.concatenate([ids[is_new], ids])
    return positions, ids + np.int32(len(phrases)) * (stream[positions] != phrases.s[ids])

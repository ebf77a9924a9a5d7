"""Compositionality: how far a phrase has the contexts that its parts have elsewhere.

Let q be the distribution of a part's contexts outside the phrase, p the phrase's and u the whole corpus's,
all without the phrase's own words. The cue f = (q/u)^¼ says how typical of the part each context is, and

    literalness = (E_p f − E_u f) / (E_q f − E_u f).

It is 0 if the phrase's contexts look like any text and 1 if they look like the part's. If p mixes q with
unrelated contexts, it is the share of q. Being linear in p, it does not drift with the phrase's count, as
cosines do. A small power acts like the logarithm of PMI, and unlike it lets q's normaliser factor out, so
taking the phrase out of its part touches only the phrase's own cells.

Each of a part's contexts raises its own cue, so E_q f is too high, and far too high in a small corpus. The
denominator is therefore scaled by the share of it that a typical word keeps when each token is left out of
its own cue. Doing that for each part by itself is noisier, and agrees less with people's ratings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting.matrix import CountMatrix, Part
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.base import Engine
from addcomp_spark.phrases.contexts import PhraseContexts
from addcomp_spark.phrases.cues import CueMeasure, CueSums, part_sums
from addcomp_spark.vectors.join import join
from addcomp_spark.vectors.sources import RowSource

# A typical word is one of so many tokens, and so many of them are averaged.
_TYPICAL_SHARE, _TYPICAL_WORDS = 1e-4, 50
_MIN_RELIABILITY = 0.1
# A denominator is at most so many times its own leave-one-out estimate, so that rare words can be literal.
_MAX_INFLATION = 2


class Compositionality(NamedTuple):
    of_parts: np.ndarray  # a row for s and one for t. NaN for a part that is left out.
    weights: np.ndarray  # likewise: each part's share in the pooled figure
    pooled: np.ndarray
    standard_error: np.ndarray
    reliability: float  # of a typical word's contexts, from 0 in a tiny corpus to 1 in an endless one


def compositionality(
    counts: Counts,
    contexts: PhraseContexts,
    phrases: pa.Table,
    words: np.ndarray,
    is_used: np.ndarray,
    engine: Engine,
) -> Compositionality:
    """Each part's literalness, and the two pooled: Σ numerators / Σ denominators.

    ``words`` has each phrase's own words. Pooling lets a part count as far as
    its contexts are distinctive, so "the" counts for little. Only the parts that ``is_used`` marks count.
    """
    background = counts.lexicon.counts / counts.lexicon.counts.sum()
    parts = [RowSource(group.whole) for group in contexts.groups]
    with_edges = RowSource(_WithEdges([contexts.groups[-1].whole, *contexts.edges]))
    is_bigram = pc.count_substring(phrases["phrase"], " ").to_numpy() == 1
    measure = CueMeasure(words, is_bigram, background)
    found = join(with_edges, parts, contexts.triples(phrases), measure, engine)
    sums = CueSums(*(found["parts"] + found["phrases"]).T)
    reliability = _reliability(counts, background)
    rest = 1 - np.sum(background[words], axis=1, where=words >= 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        normaliser, usual = (rest / sums.size) ** 0.25, sums.cue_in_corpus / rest
        in_phrase = sums.cue_in_phrase / sums.tokens
        in_part, leaving_out = np.stack([sums.cue, sums.cue_leaving_out]) / sums.size - usual
        in_part = np.minimum(reliability * in_part, _MAX_INFLATION * leaving_out)
        is_used = is_used & (sums.size > 0) & (sums.tokens > 0) & (in_part > 0)
        variance = np.maximum(sums.squared_cue / sums.tokens - in_phrase**2, 0) / sums.tokens
        seen = np.where(is_used, (in_phrase - usual) * normaliser, 0)
        expected = np.where(is_used, in_part * normaliser, 0)
        error = np.sqrt(np.where(is_used, variance * normaliser**2, 0).sum(axis=0))
        total = expected.sum(axis=0)
        pooled = seen.sum(axis=0) / total
        return Compositionality(seen / expected, expected / total, pooled, error / total, reliability)


def _reliability(counts: Counts, background: np.ndarray) -> float:
    """The leave-one-out estimate of a typical word's denominator, over the plain one."""
    typical = np.argsort(abs(np.log(background / _TYPICAL_SHARE)), kind="stable")[:_TYPICAL_WORDS]
    found = part_sums(counts.matrix("word").rows(typical), np.arange(len(typical)), background)
    sums = CueSums(*found[found[:, 0] > 0].T)
    denominators = np.stack([sums.cue, sums.cue_leaving_out]) / sums.size - sums.cue_in_corpus
    plain, leaving_out = denominators / sums.size**0.25
    return float(np.fmax(leaving_out.sum() / plain.sum(), _MIN_RELIABILITY))


@dataclass(frozen=True)
class _WithEdges:
    """The three rows that ``CueMeasure`` takes for each phrase."""

    matrices: Sequence[CountMatrix]

    @property
    def parts(self) -> Sequence[Part]:
        return self.matrices[0].parts

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrices[0].shape

    @property
    def cells(self) -> int:
        return sum(matrix.cells for matrix in self.matrices)

    def cells_of(self, ids: np.ndarray) -> int:
        return sum(matrix.cells_of(ids) for matrix in self.matrices)

    def rows(self, ids: np.ndarray) -> csr_array:
        in_turn = np.arange(3 * len(ids)).reshape(3, -1).T.ravel()
        return vstack([matrix.rows(ids) for matrix in self.matrices], "csr")[in_turn]

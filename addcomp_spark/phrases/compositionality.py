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

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.counting.matrix import CountMatrix, Part
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.base import Engine
from addcomp_spark.jit import kernel
from addcomp_spark.phrases.contexts import PhraseContexts
from addcomp_spark.vectors.join import Sums, Triples, join
from addcomp_spark.vectors.products import entries
from addcomp_spark.vectors.sources import RowSource

# A typical word is one of so many tokens, and so many of them are averaged.
_TYPICAL_SHARE, _TYPICAL_WORDS = 1e-4, 50
_MIN_RELIABILITY = 0.1
# A denominator is at most so many times its own leave-one-out estimate, so that rare words can be literal.
_MAX_INFLATION = 2
# Sums over a part's contexts, and then over the phrase's.
_COLUMNS = _SIZE, _CUE, _CUE_LEAVING_OUT, _CUE_IN_CORPUS, _TOKENS, _CUE_IN_PHRASE, _SQUARED_CUE = range(7)


class Compositionality(NamedTuple):
    of_parts: np.ndarray  # a row for s and one for t. NaN for a part that is left out.
    weights: np.ndarray  # likewise: each part's share in the pooled figure
    pooled: np.ndarray
    standard_error: np.ndarray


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
    found = join(
        with_edges, parts, contexts.triples(phrases), _CueMeasure(words, is_bigram, background), engine
    )
    sums = (found["parts"] + found["phrases"]).T
    rest = 1 - np.sum(background[words], axis=1, where=words >= 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        normaliser, usual = (rest / sums[_SIZE]) ** 0.25, sums[_CUE_IN_CORPUS] / rest
        in_phrase = sums[_CUE_IN_PHRASE] / sums[_TOKENS]
        in_part, leaving_out = sums[[_CUE, _CUE_LEAVING_OUT]] / sums[_SIZE] - usual
        in_part = np.minimum(_reliability(counts, background) * in_part, _MAX_INFLATION * leaving_out)
        is_used = is_used & (sums[_SIZE] > 0) & (sums[_TOKENS] > 0) & (in_part > 0)
        variance = np.maximum(sums[_SQUARED_CUE] / sums[_TOKENS] - in_phrase**2, 0) / sums[_TOKENS]
        seen = np.where(is_used, (in_phrase - usual) * normaliser, 0)
        expected = np.where(is_used, in_part * normaliser, 0)
        error = np.sqrt(np.where(is_used, variance * normaliser**2, 0).sum(axis=0))
        total = expected.sum(axis=0)
        return Compositionality(seen / expected, expected / total, seen.sum(axis=0) / total, error / total)


def _reliability(counts: Counts, background: np.ndarray) -> float:
    """The leave-one-out estimate of a typical word's denominator, over the plain one."""
    typical = np.argsort(abs(np.log(background / _TYPICAL_SHARE)), kind="stable")[:_TYPICAL_WORDS]
    rows, sums = counts.matrix("word").rows(typical), np.zeros((len(typical), len(_COLUMNS)))
    _part_sums(as_rows(rows), np.arange(len(typical)), background, sums)
    sums = sums[sums[:, _SIZE] > 0].T
    plain, leaving_out = (sums[[_CUE, _CUE_LEAVING_OUT]] / sums[_SIZE] - sums[_CUE_IN_CORPUS]) / sums[
        _SIZE
    ] ** 0.25
    return float(np.fmax(leaving_out.sum() / plain.sum(), _MIN_RELIABILITY))


@dataclass(frozen=True)
class _WithEdges:
    """Three rows for each phrase: its contexts, the edge that only s sees, and the one that only t sees."""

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


@dataclass(frozen=True)
class _CueMeasure:
    """For s and for t, the ``_COLUMNS`` over all contexts but the phrase's words, before q is normalised."""

    words: np.ndarray
    is_bigram: np.ndarray
    background: np.ndarray

    def of_parts(self, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """The part's sums with the phrase still in it."""
        rows, words = np.stack([indices.s, indices.t], axis=1), self.words[chosen]
        distinct, inverse = np.unique(rows, return_inverse=True)
        totals = np.zeros((len(distinct), len(_COLUMNS)))
        _part_sums(as_rows(parts), distinct, self.background, totals)
        sums = totals[inverse.reshape(rows.shape)]
        own_counts = entries(parts, rows[:, :, None], words[:, None, :])
        _remove_own_words(own_counts, self.background[words], sums)
        return {"parts": sums}

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """What taking the phrase out of the part does to those, and the phrase's own sums."""
        sums, words = np.empty((len(indices), 2, len(_COLUMNS))), self.words[chosen]
        for side, rows in enumerate((indices.s, indices.t)):
            order = np.argsort(rows, kind="stable")
            found = np.zeros((len(indices), len(_COLUMNS)))
            # A part's dense row, and marks on the own words, of which the last takes the id -1.
            scratch = np.zeros(len(self.background)), np.zeros(len(self.background) + 1, bool)
            own = 3 * indices.phrase
            # A longer phrase fills more of its parts' windows, which leaves them no edge to take out.
            edges = np.where(self.is_bigram[chosen], own + 1 + side, -1)
            wanted = as_rows(phrases), own[order], edges[order], as_rows(parts), rows[order]
            _phrase_sums(*wanted, words[order], self.background, scratch, found)
            sums[order, side] = found
        return {"phrases": sums}


@kernel
def _add_cell(count: float, share: float, sign: float, sums: np.ndarray) -> float:
    """Add one context of a part to its sums, or take it out. Returns its cue."""
    if count <= 0:
        return 0.0
    cue = np.sqrt(np.sqrt(count / share))
    sums[_SIZE] += sign * count
    sums[_CUE] += sign * count * cue
    sums[_CUE_LEAVING_OUT] += sign * count * np.sqrt(np.sqrt((count - 1) / share))
    sums[_CUE_IN_CORPUS] += sign * share * cue
    return cue


@kernel
def _part_sums(parts: SparseRows, rows: np.ndarray, background: np.ndarray, sums: np.ndarray) -> None:
    counts, contexts, starts = parts
    for i, row in enumerate(rows):
        own = sums[i]
        for cell in range(starts[row], starts[row + 1]):
            _add_cell(counts[cell], background[contexts[cell]], 1.0, own)


@kernel
def _remove_own_words(counts: np.ndarray, shares: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(counts)):
        for side in range(2):
            for word in range(shares.shape[1]):
                _add_cell(counts[i, side, word], shares[i, word], -1.0, sums[i, side])


@kernel
def _phrase_sums(
    phrases: SparseRows,
    phrase_rows: np.ndarray,
    edge_rows: np.ndarray,
    parts: SparseRows,
    part_rows: np.ndarray,
    words: np.ndarray,
    background: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray],
    sums: np.ndarray,
) -> None:
    (counts, contexts, starts), (part_counts, part_contexts, part_starts) = phrases, parts
    part, is_own = scratch
    for i, row in enumerate(phrase_rows):
        part_cells = range(part_starts[part_rows[i]], part_starts[part_rows[i] + 1])
        if i == 0 or part_rows[i] != part_rows[i - 1]:
            for cell in part_cells:
                part[part_contexts[cell]] = part_counts[cell]
        for word in words[i]:
            is_own[word] = True
        own, edge = sums[i], edge_rows[i]
        first, last = (starts[edge], starts[edge + 1]) if edge >= 0 else (starts[0], starts[0])
        for cell in range(first, last):
            context = contexts[cell]
            if not is_own[context]:
                _add_cell(part[context], background[context], -1.0, own)
                _add_cell(part[context] - counts[cell], background[context], 1.0, own)
            part[context] -= counts[cell]
        for cell in range(starts[row], starts[row + 1]):
            context = contexts[cell]
            if not is_own[context]:
                _add_cell(part[context], background[context], -1.0, own)
                cue = _add_cell(part[context] - counts[cell], background[context], 1.0, own)
                own[_TOKENS] += counts[cell]
                own[_CUE_IN_PHRASE] += counts[cell] * cue
                own[_SQUARED_CUE] += counts[cell] * cue**2
        for cell in range(first, last):
            part[contexts[cell]] += counts[cell]
        for word in words[i]:
            is_own[word] = False
        if i + 1 < len(part_rows) and part_rows[i + 1] != part_rows[i]:
            for cell in part_cells:
                part[part_contexts[cell]] = 0

"""Compositionality: how far a phrase keeps the company that its words keep elsewhere.

Let q be the distribution of a word's contexts outside the phrase, p the phrase's and u the whole corpus's,
all without the contexts s and t. The cue f = (q/u)^¼ says how typical of the word each context is, and

    literalness = (E_p f − E_u f) / (E_q f − E_u f).

It is 0 if the phrase's contexts look like any text and 1 if they look like the word's. If p mixes q with
unrelated contexts, it is the share of q. Being linear in p, it does not drift with the phrase's count, as
cosines do. A small power acts like the logarithm of PMI, and unlike it lets q's normaliser factor out, so
taking the phrase out of its word touches only the phrase's own cells.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting import kernels
from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.counting.kinds import Scheme
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.jit import kernel
from addcomp_spark.phrases.half_products import own_columns
from addcomp_spark.vectors.join import Sums, Triples, join
from addcomp_spark.vectors.products import entries
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.stored import bigram_triples


def compositionality(
    counts: Counts, scheme: Scheme, ids: np.ndarray, engine: Engine = DRIVER
) -> dict[str, np.ndarray]:
    """``literalness`` for these bigram targets."""
    bigrams = counts.targets(scheme.phrase, listed=True).take(ids)
    phrases, parts = counts.matrix(scheme.phrase, listed=True), [counts.matrix(kind) for kind in scheme.parts]
    words = np.stack([bigrams.s, bigrams.t], axis=1)
    triples = bigram_triples(counts, scheme, ids, bigrams)
    return literalness(phrases, parts, triples, words, counts.lexicon, engine)


def literalness(
    phrases: StoredMatrix,
    parts: Sequence[StoredMatrix],
    triples: Triples,
    words: np.ndarray,
    lexicon: Lexicon,
    engine: Engine = DRIVER,
) -> dict[str, np.ndarray]:
    """Each part's literalness, and the two pooled: Σ numerators / Σ denominators.

    ``words`` has the lexicon ids of each phrase's words, or -1. Pooling lets a part count as far as its
    contexts are distinctive, so "the" counts for little. A part that never occurs outside the phrase has no
    literalness (NaN), and leaves nothing to compose from (0).
    """
    background, own = lexicon.counts / lexicon.counts.sum(), own_columns(words, len(lexicon))
    prepare = partial(_without_labels, len(lexicon))
    sources = [RowSource(part, prepare) for part in parts]
    sums = join(RowSource(phrases, prepare), sources, triples, _CueMeasure(own, background), engine)
    size, in_part, in_corpus = (sums["outside"] + sums["change"]).T
    tokens, in_phrase = sums["inside"].T
    rest = 1 - np.sum(background[own], axis=1, where=own >= 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        normaliser, usual = (rest / size) ** 0.25, in_corpus / rest
        seen = np.where(size > 0, (in_phrase / tokens - usual) * normaliser, 0)
        expected = (in_part / size - usual) * normaliser
    has_contexts = tokens[0] > 0
    expected = np.where(has_contexts & (size > 0) & (expected > 0), expected, np.nan)
    first, second = seen / expected
    pooled = np.nan_to_num(seen.sum(axis=0) / expected.sum(axis=0))
    return {
        "compositionality": np.where(has_contexts, pooled, np.nan),
        "literal_s": first,
        "literal_t": second,
    }


def _without_labels(words: int, rows: csr_array, ids: np.ndarray) -> csr_array:
    """Meaning lies in which words are near, not where: near and far counts are added up."""
    if rows.shape[1] == words:
        return rows
    added = kernels.empty_rows(len(ids), rows.nnz)
    _sum_over_labels(as_rows(rows), words, kernels.new_accumulator(words), added)
    return kernels.as_matrix(added, words)


@kernel
def _sum_over_labels(
    rows: SparseRows, words: int, accumulator: kernels.Accumulator, added: SparseRows
) -> None:
    (counts, columns, starts), (sums, touched, _, _) = rows, accumulator
    for row in range(len(starts) - 1):
        found = np.int64(0)
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            word = np.uint64(columns[cell] - words * (columns[cell] >= words))
            touched[np.uint64(found)] = word
            found += sums[word] == 0
            sums[word] += counts[cell]
        kernels.drain(accumulator, found, added, row)


@dataclass(frozen=True)
class _CueMeasure:
    """For s and for t, sums over the contexts but the phrase's own words, before q is normalised.

    ``outside`` has the part's Σ count, Σ count · f and Σ u · f, and ``change`` what taking the phrase out of
    the part does to those. ``inside`` has the phrase's Σ count and Σ count · f.
    """

    own: np.ndarray
    background: np.ndarray

    def of_parts(self, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        rows, own = np.stack([places.s, places.t], axis=1), self.own[chosen, None, :]
        distinct, inverse = np.unique(rows, return_inverse=True)
        _part_sums(as_rows(parts), distinct, self.background, sums := np.zeros((len(distinct), 3)))
        whole = sums[inverse.reshape(rows.shape)]
        counts, shares = entries(parts, rows[:, :, None], own), self.background[own]
        cues = (counts / shares) ** 0.25
        at_own_words = np.stack([counts, counts * cues, shares * cues], axis=-1).sum(axis=2)
        return {"outside": whole - at_own_words}

    def of_phrases(self, phrases: csr_array, parts: csr_array, places: Triples, chosen: np.ndarray) -> Sums:
        sums, own = np.empty((len(places), 2, 5)), self.own[chosen]
        for side, rows in enumerate((places.s, places.t)):
            order = np.argsort(rows, kind="stable")
            found = np.zeros((len(places), 5))
            # A part's row spread out, and marks on the own words, of which the last takes the id -1.
            scratch = np.zeros(len(self.background)), np.zeros(len(self.background) + 1, bool)
            wanted = as_rows(phrases), places.phrase[order], as_rows(parts), rows[order]
            _phrase_sums(*wanted, own[order], self.background, scratch, found)
            sums[order, side] = found
        return {"change": sums[..., :3], "inside": sums[..., 3:]}


@kernel
def _part_sums(parts: SparseRows, rows: np.ndarray, background: np.ndarray, sums: np.ndarray) -> None:
    counts, contexts, starts = parts
    for i, row in enumerate(rows):
        for cell in range(starts[row], starts[row + 1]):
            share = background[contexts[cell]]
            cue = np.sqrt(np.sqrt(counts[cell] / share))
            sums[i, 0] += counts[cell]
            sums[i, 1] += counts[cell] * cue
            sums[i, 2] += share * cue


@kernel
def _phrase_sums(
    phrases: SparseRows,
    phrase_rows: np.ndarray,
    parts: SparseRows,
    part_rows: np.ndarray,
    own: np.ndarray,
    background: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray],
    sums: np.ndarray,
) -> None:
    (counts, contexts, starts), (part_counts, part_contexts, part_starts) = phrases, parts
    part, is_own = scratch
    for i, row in enumerate(phrase_rows):
        if i == 0 or part_rows[i] != part_rows[i - 1]:
            for context in range(len(part)):
                part[context] = 0
            for cell in range(part_starts[part_rows[i]], part_starts[part_rows[i] + 1]):
                part[part_contexts[cell]] = part_counts[cell]
        for word in own[i]:
            is_own[word] = True
        for cell in range(starts[row], starts[row + 1]):
            if not is_own[contexts[cell]]:
                old, share = part[contexts[cell]], background[contexts[cell]]
                new = max(old - counts[cell], 0)
                old_cue, cue = np.sqrt(np.sqrt(old / share)), np.sqrt(np.sqrt(new / share))
                sums[i, 0] += new - old
                sums[i, 1] += new * cue - old * old_cue
                sums[i, 2] += share * (cue - old_cue)
                sums[i, 3] += counts[cell]
                sums[i, 4] += counts[cell] * cue
        for word in own[i]:
            is_own[word] = False

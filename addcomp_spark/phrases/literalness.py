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

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine
from addcomp_spark.counting.kinds import Scheme
from addcomp_spark.counting.matrix import StoredMatrix, stack_rows
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.tables import Targets
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.jit import kernel
from addcomp_spark.phrases.rows import chosen_rows
from addcomp_spark.vectors.products import Arrays

# Σ count, Σ count · f and Σ u · f over a word's contexts, before q is normalised.
Sums = tuple[float, float, float]

_BYTES_PER_CELL = 12
_WORDS_SHARE_OF_MEMORY = 0.4


def compositionality(counts: Counts, scheme: Scheme, ids: np.ndarray) -> dict[str, np.ndarray]:
    """For these phrases, each word's literalness and the two pooled: Σ numerators / Σ denominators.

    Pooling lets a word count as far as its contexts are distinctive, so "the" counts for little. A word that
    never occurs outside the phrase has no literalness (NaN), and leaves nothing to compose from (0).
    """
    phrases = counts.targets(scheme.phrase, listed=True).take(ids)
    sides = ((scheme.first, phrases.s), (scheme.second, phrases.t))
    lifts = np.array([_lifts(counts, scheme.phrase, ids, phrases, kind, words) for kind, words in sides])
    seen, expected = lifts[..., 0], np.where(lifts[..., 1] > 0, lifts[..., 1], np.nan)
    first, second = seen / expected
    pooled = np.nan_to_num(seen.sum(axis=0) / expected.sum(axis=0))
    has_contexts = ~np.isnan(seen).any(axis=0)
    return {
        "compositionality": np.where(has_contexts, pooled, np.nan),
        "literal_s": first,
        "literal_t": second,
    }


def _lifts(
    counts: Counts, kind: str, ids: np.ndarray, phrases: Targets, word_kind: str, words: np.ndarray
) -> np.ndarray:
    """The numerator and the denominator for one word of each phrase."""
    lifts, background = np.zeros((len(ids), 2)), counts.lexicon.counts / counts.lexicon.counts.sum()
    own = np.stack([phrases.s, phrases.t], axis=1)
    for held, word_rows in _word_groups(counts.matrix(word_kind), np.unique(words)):
        is_held = np.isin(words, held)
        for found, rows in _unlabelled(counts.matrix(kind, listed=True), np.unique(ids[is_held])):
            pairs = np.flatnonzero(is_held & np.isin(ids, found))
            places = np.stack([np.searchsorted(found, ids[pairs]), np.searchsorted(held, words[pairs])], 1)
            lifts[pairs] = cue_lifts(rows, word_rows, places, own[pairs], background)
    return lifts


def _word_groups(matrix: StoredMatrix, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, csr_array]]:
    """The wanted ids and their rows, as many partitions at a time as fit in memory."""
    room = machine.memory() * _WORDS_SHARE_OF_MEMORY / _BYTES_PER_CELL
    step = max(1, int(room / max(1, *(part.cells for part in matrix.parts))))
    for first in range(0, len(matrix.parts), step):
        group = replace(matrix, parts=matrix.parts[first : first + step])
        if len(ids := wanted[(group.parts[0].first <= wanted) & (wanted < group.parts[-1].stop)]):
            blocks = (rows for _, rows in _unlabelled(group, ids))
            yield ids, stack_rows(blocks, (len(ids), matrix.words), group.cells, np.int64)


def _unlabelled(matrix: StoredMatrix, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, csr_array]]:
    """Meaning lies in which words are near, not where: near and far counts are added up."""
    for ids, rows in chosen_rows(matrix, wanted):
        yield ids, rows[:, : matrix.words] + rows[:, matrix.words :] if matrix.is_labelled else rows


def cue_lifts(
    phrases: csr_array, words: csr_array, places: np.ndarray, own: np.ndarray, background: np.ndarray
) -> np.ndarray:
    """E_p f − E_u f and E_q f − E_u f, for each (phrase row, word row) in ``places`` and its (s, t)."""
    lifts = np.empty((len(places), 2))
    arrays = [(rows.data, rows.indices, rows.indptr) for rows in (phrases, words)]

    def work(pairs: np.ndarray) -> None:
        lifts[pairs] = _cue_lifts(arrays[0], arrays[1], places[pairs], own[pairs], background)

    thread_map(work, np.array_split(np.argsort(places[:, 1], kind="stable"), 4 * machine.cores()))
    return lifts


@kernel
def _cue_lifts(
    phrases: Arrays, words: Arrays, places: np.ndarray, own: np.ndarray, background: np.ndarray
) -> np.ndarray:
    lifts, word, rarity = np.zeros((len(places), 2)), np.zeros(len(background)), background**-0.25
    sums = 0.0, 0.0, 0.0
    for pair in range(len(places)):
        if pair == 0 or places[pair, 1] != places[pair - 1, 1]:
            contexts, counts = _row(words, places[pair, 1])
            word[:], sums = 0, (0.0, 0.0, 0.0)
            for cell, i in enumerate(contexts):
                word[i] = counts[cell]
                sums, _ = _changed(sums, 0, word[i], rarity[i], background[i])
        outside, tokens, seen, rest = sums, 0.0, 0.0, 1.0
        s, t = own[pair]
        for i in own[pair, : 1 + (s != t)]:
            outside, _ = _changed(outside, word[i], 0, rarity[i], background[i])
            rest -= background[i]
        contexts, counts = _row(phrases, places[pair, 0])
        for cell, i in enumerate(contexts):
            if i != s and i != t:
                left = max(word[i] - counts[cell], 0)
                outside, cue = _changed(outside, word[i], left, rarity[i], background[i])
                tokens, seen = tokens + counts[cell], seen + counts[cell] * cue
        size, expected, usual = outside
        if not tokens:
            lifts[pair, 0] = np.nan
        elif size:
            lifts[pair] = (np.array([seen / tokens, expected / size]) - usual / rest) * (rest / size) ** 0.25
    return lifts


@kernel
def _row(rows: Arrays, row: int) -> tuple[np.ndarray, np.ndarray]:
    counts, contexts, starts = rows
    return contexts[starts[row] : starts[row + 1]], counts[starts[row] : starts[row + 1]]


@kernel
def _changed(sums: Sums, old: float, new: float, rarity: float, share: float) -> tuple[Sums, float]:
    """The sums once a word's count of one context has changed, and that context's new cue."""
    before, after = np.sqrt(np.sqrt(old)) * rarity, np.sqrt(np.sqrt(new)) * rarity
    size, expected, usual = sums
    return (size + new - old, expected + new * after - old * before, usual + share * (after - before)), after

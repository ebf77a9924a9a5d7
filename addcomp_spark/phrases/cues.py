"""The sums of the cue f = (q/u)^¼ from which compositionality.py makes its figures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.kernels import SparseRows, as_rows
from addcomp_spark.jit import kernel
from addcomp_spark.vectors.join import Sums, Triples
from addcomp_spark.vectors.products import entries

# Nearly all counts are small, and a look-up is much quicker than two square roots.
_FOURTH_ROOTS = np.sqrt(np.sqrt(np.arange(1024)))


class CueSums(NamedTuple):
    """Before q is normalised. The first four are over a part's contexts, and the others over the phrase's."""

    size: np.ndarray
    cue: np.ndarray
    cue_leaving_out: np.ndarray  # with each token left out of its own cue
    cue_in_corpus: np.ndarray  # weighted by u
    tokens: np.ndarray
    cue_in_phrase: np.ndarray
    squared_cue: np.ndarray


_WIDTH = len(CueSums._fields)


@dataclass(frozen=True)
class CueMeasure:
    """For s and for t, the ``CueSums`` over all contexts but the phrase's words.

    A phrase has three rows: its contexts, the edge that only s sees, and the one that only t sees.
    """

    words: np.ndarray
    is_bigram: np.ndarray
    background: np.ndarray

    def of_parts(self, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """The part's sums with the phrase still in it."""
        rows, words = np.stack([indices.s, indices.t], axis=1), self.words[chosen]
        distinct, inverse = np.unique(rows, return_inverse=True)
        sums = part_sums(parts, distinct, self.background)[inverse.reshape(rows.shape)]
        own_counts = entries(parts, rows[:, :, None], words[:, None, :]).astype(np.int64)
        _remove_own_words(own_counts, words, _with_scales(self.background), sums)
        return {"parts": sums}

    def of_phrases(self, phrases: csr_array, parts: csr_array, indices: Triples, chosen: np.ndarray) -> Sums:
        """What taking the phrase out of the part does to those, and the phrase's own sums."""
        sums, words = np.empty((len(indices), 2, _WIDTH)), self.words[chosen]
        for side, rows in enumerate((indices.s, indices.t)):
            order = np.argsort(rows, kind="stable")
            found = np.zeros((len(indices), _WIDTH))
            # A part's dense row, and marks on the own words, of which the last takes the id -1.
            scratch = np.zeros(len(self.background), np.int64), np.zeros(len(self.background) + 1, bool)
            own = 3 * indices.phrase
            # A longer phrase fills more of its parts' windows, which leaves them no edge to take out.
            edges = np.where(self.is_bigram[chosen], own + 1 + side, -1)
            wanted = as_rows(phrases), own[order], edges[order], as_rows(parts), rows[order]
            _phrase_sums(*wanted, words[order], _with_scales(self.background), scratch, found)
            sums[order, side] = found
        return {"phrases": sums}


def part_sums(parts: csr_array, rows: np.ndarray, background: np.ndarray) -> np.ndarray:
    """A row of ``CueSums`` for each of these rows."""
    sums = np.zeros((len(rows), _WIDTH))
    _part_sums(as_rows(parts), rows, _with_scales(background), sums)
    return sums


def _with_scales(background: np.ndarray) -> np.ndarray:
    """For each context, u and u^−¼."""
    return np.column_stack([background, background**-0.25])


# The first four ``CueSums``.
_PartSums = tuple[float, float, float, float]


@kernel
def _fourth_root(count: np.int64) -> float:
    """0 for a count under 0."""
    return _FOURTH_ROOTS[max(count, np.int64(0))] if count < len(_FOURTH_ROOTS) else np.sqrt(np.sqrt(count))


@kernel
def _with_cell(sums: _PartSums, sign: float, count: np.int64, share: float, scale: float) -> _PartSums:
    """With one context of a part added, or taken out."""
    weight, cue = sign * max(count, np.int64(0)), _fourth_root(count) * scale
    return (
        sums[0] + weight,
        sums[1] + weight * cue,
        sums[2] + weight * _fourth_root(count - 1) * scale,
        sums[3] + sign * share * cue,
    )


@kernel
def _part_sums(parts: SparseRows, rows: np.ndarray, background: np.ndarray, sums: np.ndarray) -> None:
    counts, contexts, starts = parts
    for i, row in enumerate(rows):
        own = 0.0, 0.0, 0.0, 0.0
        for cell in range(starts[row], starts[row + 1]):
            context = contexts[cell]
            own = _with_cell(own, 1.0, np.int64(counts[cell]), background[context, 0], background[context, 1])
        sums[i, 0], sums[i, 1], sums[i, 2], sums[i, 3] = own


@kernel
def _remove_own_words(
    counts: np.ndarray, words: np.ndarray, background: np.ndarray, sums: np.ndarray
) -> None:
    for i in range(len(counts)):
        for side in range(2):
            own = 0.0, 0.0, 0.0, 0.0
            for j, word in enumerate(words[i]):
                own = _with_cell(own, -1.0, counts[i, side, j], background[word, 0], background[word, 1])
            for column in range(len(own)):
                sums[i, side, column] += own[column]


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
        edge, own = edge_rows[i], (0.0, 0.0, 0.0, 0.0)
        tokens, cue_in_phrase, squared_cue = 0.0, 0.0, 0.0
        first, last = (starts[edge], starts[edge + 1]) if edge >= 0 else (starts[0], starts[0])
        for cell in range(first, last):
            context, count = contexts[cell], np.int64(counts[cell])
            if not is_own[context]:
                share, scale = background[context, 0], background[context, 1]
                own = _with_cell(own, -1.0, part[context], share, scale)
                own = _with_cell(own, 1.0, part[context] - count, share, scale)
            part[context] -= count
        for cell in range(starts[row], starts[row + 1]):
            context, count = contexts[cell], np.int64(counts[cell])
            if not is_own[context]:
                share, scale = background[context, 0], background[context, 1]
                own = _with_cell(own, -1.0, part[context], share, scale)
                own = _with_cell(own, 1.0, part[context] - count, share, scale)
                cue = _fourth_root(part[context] - count) * scale
                tokens += count
                cue_in_phrase += count * cue
                squared_cue += count * cue**2
        sums[i, 0], sums[i, 1], sums[i, 2], sums[i, 3] = own
        sums[i, 4], sums[i, 5], sums[i, 6] = tokens, cue_in_phrase, squared_cue
        for cell in range(first, last):
            part[contexts[cell]] += counts[cell]
        for word in words[i]:
            is_own[word] = False
        if i + 1 < len(part_rows) and part_rows[i + 1] != part_rows[i]:
            for cell in part_cells:
                part[part_contexts[cell]] = 0

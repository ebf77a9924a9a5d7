"""In a task: a block's passages, with the counts of their stems and their vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark.corpus.blocks import TextBlock, TokenBlock
from addcomp_spark.counting.stemmed import StemmedWords, numbered, passage_bounds
from addcomp_spark.documents.matcher import ranges_at
from addcomp_spark.jit import fast_kernel, kernel
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.model.spelling import BYTE_MEAN, arbitrary_bytes
from addcomp_spark.search.index import MAX_COUNT, STRETCHES
from addcomp_spark.text.rules import Rules

_MIN_STRETCH_TOKENS = 10


@dataclass(frozen=True)
class BlockPassages:
    sections: np.ndarray  # for each passage
    starts: np.ndarray  # in its section
    stops: np.ndarray
    words: StemmedWords
    tokens: np.ndarray  # indices of ``words``: those of each passage's text, and then of its title
    bounds: np.ndarray  # of the passages in ``tokens``

    @staticmethod
    def of(block: TokenBlock, titles: Sequence[str | None], rules: Rules, known: pa.Table) -> BlockPassages:
        """Each passage also counts the title of its section, unless it begins with that already."""
        bounds = passage_bounds(block)
        sections = ranges_at(block.section_starts, bounds[:-1])
        own = block.words.to_pylist()
        of_sections = [rules.words(title) if title else [] for title in titles]
        added = []
        for start, section in zip(bounds[:-1].tolist(), sections.tolist(), strict=True):
            title = of_sections[section]
            beginning = [own[token] for token in block.tokens[start : start + len(title)].tolist()]
            added.append([] if beginning == title else title)
        title_words, title_tokens = numbered(chain.from_iterable(added))
        every = pa.concat_arrays([block.words, pa.array(title_words, block.words.type)])
        words = StemmedWords.of(every, rules.language, known)
        sizes = np.array(list(map(len, added)), np.int64)
        tokens = np.insert(block.tokens, bounds[1:].repeat(sizes), len(own) + title_tokens)
        firsts = block.section_starts[sections]
        with_titles = bounds + np.append(0, np.cumsum(sizes))
        return BlockPassages(sections, bounds[:-1] - firsts, bounds[1:] - firsts, words, tokens, with_titles)

    def lengths(self) -> np.ndarray:
        """In forms."""
        return np.add.reduceat(np.diff(self.words.word_forms.indptr)[self.tokens], self.bounds[:-1])

    def postings(self, groups: np.ndarray, width: int) -> csr_array:
        """For each passage and each group of forms: the count, and above it a bit for each stretch."""
        word_forms, lengths = self.words.word_forms, self.stops - self.starts
        of_words = word_forms.indptr, groups[word_forms.indices].astype(np.int32)
        return csr_array(
            _postings(self.tokens, self.bounds, lengths, *of_words, width), shape=(len(lengths), width)
        )

    def form_table(self, block: TextBlock, has_capitals: np.ndarray) -> pa.Table:
        """``capitals`` is how many more of a form's uses have one of the marked spellings than do not."""
        word_forms = self.words.word_forms
        counts = np.bincount(self.tokens, minlength=word_forms.shape[0])
        capitals = np.bincount(block.tokens[has_capitals.take(block.spelling_ids)], minlength=len(counts))
        others = np.bincount(block.tokens, minlength=len(counts)) - capitals
        columns = {
            "form": self.words.forms,
            "stem": self.words.stems.take(self.words.form_stems),
            "count": (counts @ word_forms).astype(np.int64),
            "capitals": ((capitals - others) @ word_forms).astype(np.int64),
        }
        return pa.table(columns)

    def vectors(self, table: RetrievalTable, forms_in_table: pa.ChunkedArray) -> np.ndarray:
        """What ``RetrievalTable.encode`` gives each passage."""
        known, found = table.vectors, pc.index_in(self.words.forms, forms_in_table)
        is_unknown = found.is_null().to_numpy(zero_copy_only=False)
        others = arbitrary_bytes(self.words.forms.filter(is_unknown).to_pylist(), known.dim)
        rows = len(known) + np.cumsum(is_unknown) - 1
        rows[~is_unknown] = table.form_rows[found.drop_null().to_numpy()]
        counts = self.postings(rows, len(known) + len(others))
        weights = 1 + np.log((counts.data & MAX_COUNT).astype(np.float32))
        return unit(
            _sums(
                counts.indptr, counts.indices, weights, known.codes, known.scales, others, table.rare_weight
            )
        )


@kernel
def _postings(
    tokens: np.ndarray,
    bounds: np.ndarray,
    lengths: np.ndarray,
    starts: np.ndarray,
    groups: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The arrays of a sparse matrix. A word has the ``groups`` from its start to the next word's.

    A passage's text is cut into ``STRETCHES`` of equal length, or fewer if it is short. Its title is in none.
    """
    size = 0
    for word in tokens:
        size += starts[word + 1] - starts[word]
    values, columns = np.zeros(size, np.uint32), np.empty(size, np.int32)
    rows, latest_cell, cells = np.zeros(len(bounds), np.int32), np.full(width, -1, np.int32), 0
    for passage in range(len(lengths)):
        stretch = max(-(-lengths[passage] // STRETCHES), _MIN_STRETCH_TOKENS)
        bit, next_stretch = MAX_COUNT + 1, stretch
        for offset, word in enumerate(tokens[bounds[passage] : bounds[passage + 1]]):
            if offset == lengths[passage]:
                bit = 0
            elif offset == next_stretch:
                bit, next_stretch = bit << 1, next_stretch + stretch
            for index in range(starts[word], starts[word + 1]):
                group = groups[index]
                if latest_cell[group] < rows[passage]:
                    latest_cell[group], columns[cells] = cells, group
                    cells += 1
                value = values[latest_cell[group]]
                values[latest_cell[group]] = (value + (value & MAX_COUNT < MAX_COUNT)) | bit
        rows[passage + 1] = cells
    return values[:cells], columns[:cells], rows


@fast_kernel
def _sums(
    starts: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    codes: np.ndarray,
    scales: np.ndarray,
    others: np.ndarray,
    rare_weight: float,
) -> np.ndarray:
    """A sparse matrix times the quantized vectors, with the ``others`` below them, centred and scaled."""
    sums = np.zeros((len(starts) - 1, others.shape[1]), np.float32)
    for passage in range(len(sums)):
        for cell in range(starts[passage], starts[passage + 1]):
            row = rows[cell]
            if row < len(codes):
                weight = weights[cell] * scales[row]
                for axis in range(sums.shape[1]):
                    sums[passage, axis] += weight * np.float32(codes[row, axis])
            else:
                other, squares = others[row - len(codes)], np.float32(0)
                for axis in range(sums.shape[1]):
                    squares += (np.float32(other[axis]) - BYTE_MEAN) ** 2
                weight = np.float32(weights[cell] * rare_weight / np.sqrt(squares))
                for axis in range(sums.shape[1]):
                    sums[passage, axis] += weight * (np.float32(other[axis]) - BYTE_MEAN)
    return sums

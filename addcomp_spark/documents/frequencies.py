"""How often words and phrases occur in some documents, and how evenly they are spread over them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.matcher import Matcher, ranges_at
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus

# With fewer documents than this, their sections show how evenly a word is spread.
MIN_DOCUMENTS = 5


class Frequencies(NamedTuple):
    """For each text."""

    counts: np.ndarray
    documents: np.ndarray  # how many hold it
    variances: np.ndarray  # of the count, if the documents were drawn anew


def count_texts(corpus: Subcorpus, texts: pa.Array, groups: np.ndarray | None = None) -> Frequencies:
    """Of distinct words and phrases. ``groups`` gives each text's row, so that several can count as one."""
    groups = np.arange(len(texts)) if groups is None else groups
    texts = texts.cast(pa.large_string())
    is_phrase = pc.match_substring(texts, " ").to_numpy(zero_copy_only=False)
    finder = _TextFinder(
        texts.filter(~is_phrase), groups[~is_phrase], Matcher(texts.filter(is_phrase)), groups[is_phrase]
    )
    by_section = int(corpus.chosen.sum()) < MIN_DOCUMENTS
    spanning = np.array([number for part in corpus.documents.parts for number in part.continued], np.int64)
    tokens = corpus.documents.tokens
    found = corpus.scan(partial(_sum_block, finder, spanning, by_section))

    sums = np.zeros((4, groups.max(initial=-1) + 1))
    for block in found:
        sums[:, block.rows] += block.sums
    rows, numbers, counts = _summed(*np.hstack([np.empty((3, 0), np.int64), *(b.spanning for b in found)]))
    joined = _moments(rows, counts, tokens[numbers], sums.shape[1])
    sums[:2] += joined[:2]
    if by_section:
        sizes = np.concatenate([block.section_tokens for block in found])
    else:
        sums[2:] += joined[2:]
        sizes = tokens[corpus.chosen]
    totals, holders, squares, products = sums
    rates = totals / corpus.tokens
    variances = squares - 2 * rates * products + rates**2 * (sizes.astype(float) ** 2).sum()
    variances *= len(sizes) / max(1, len(sizes) - 1)
    return Frequencies(totals.astype(np.int64), holders.astype(np.int64), np.maximum(variances, 0))


class _TextFinder(NamedTuple):
    words: pa.Array
    word_rows: np.ndarray
    phrases: Matcher
    phrase_rows: np.ndarray

    def find(self, excerpt: Excerpt) -> np.ndarray:
        """Rows, sections and counts. The index has those of words, so only phrases need the text."""
        words, sections, counts = excerpt.index.postings(self.words)
        found = np.stack([self.word_rows[words], sections, counts])[:, excerpt.sections[sections]]
        if len(self.phrase_rows):
            sections = excerpt.sections & self.phrases.candidate_sections(excerpt.index)
            block = replace(excerpt, sections=sections).stored.read()
            phrases, starts, _ = self.phrases.find(block)
            own = np.flatnonzero(sections)[ranges_at(block.section_starts, starts)]
            found = np.hstack([found, [self.phrase_rows[phrases], own, np.ones_like(own)]])
        return found


class _BlockSums(NamedTuple):
    rows: np.ndarray
    sums: np.ndarray  # as ``_moments`` gives them
    spanning: np.ndarray  # rows, documents and counts, for the documents that other blocks have part of
    section_tokens: np.ndarray


def _sum_block(finder: _TextFinder, spanning: np.ndarray, by_section: bool, excerpt: Excerpt) -> _BlockSums:
    index = excerpt.index
    rows, sections, counts = finder.find(excerpt)
    distinct, rows = np.unique(rows, return_inverse=True)
    numbers, units = np.unique(index.documents, return_inverse=True)
    by_document = _summed(rows, units[sections], counts)
    spans = np.isin(numbers, spanning)[by_document[1]]
    own_rows, own_units, own_counts = by_document[:, ~spans]
    sums = _moments(own_rows, own_counts, np.bincount(units, index.tokens)[own_units], len(distinct))
    if by_section:
        rows, sections, counts = _summed(rows, sections, counts)
        sums[2:] = _moments(rows, counts, index.tokens[sections], len(distinct))[2:]
    rows, units, counts = by_document[:, spans]
    shared = np.stack([distinct[rows], numbers[units], counts])
    return _BlockSums(distinct, sums, shared, index.tokens[excerpt.sections] if by_section else np.empty(0))


def _summed(rows: np.ndarray, units: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The same three arrays, with one count for each row and unit."""
    width = units.max(initial=0) + 1
    keys, inverse = np.unique(rows * width + units, return_inverse=True)
    return np.stack([*np.divmod(keys, width), np.bincount(inverse, counts).astype(np.int64)])


def _moments(rows: np.ndarray, counts: np.ndarray, sizes: np.ndarray, length: int) -> np.ndarray:
    """For each row, the sums over its units of the count, of 1, of the count's square and of count × size."""
    counts = counts.astype(float)
    values = counts, np.ones(len(counts)), counts**2, counts * sizes
    return np.array([np.bincount(rows, each, length) for each in values], float)

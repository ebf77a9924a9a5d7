"""How often words and phrases occur in some documents, and how evenly they are spread over them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.matcher import Matcher, ranges_at
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus
from addcomp_spark.documents.table import Documents

# With fewer documents than this, their sections show how evenly a word is spread.
MIN_DOCUMENTS = 5


class Frequencies(NamedTuple):
    """For each text."""

    counts: np.ndarray
    documents: np.ndarray  # how many hold it
    sections: np.ndarray  # likewise
    variances: np.ndarray  # of the count, if the documents were drawn anew


def count_texts(
    corpus: Subcorpus, texts: pa.Array, groups: np.ndarray | None = None, *, crosses_breaks: bool = False
) -> Frequencies:
    """Of distinct words and phrases. ``groups`` gives each text's row, so that several can count as one."""
    groups = np.arange(len(texts)) if groups is None else groups
    texts = texts.cast(pa.large_string())
    is_phrase = pc.match_substring(texts, " ").to_numpy(zero_copy_only=False)
    phrases = Matcher(texts.filter(is_phrase), crosses_breaks=crosses_breaks)
    finder = _TextFinder(texts.filter(~is_phrase), groups[~is_phrase], phrases, groups[is_phrase])
    by_section = int(corpus.chosen.sum()) < MIN_DOCUMENTS
    spanning = np.array([number for part in corpus.documents.parts for number in part.continued], np.int64)
    tokens = corpus.documents.tokens
    found = corpus.scan(partial(_sum_block, finder, spanning, by_section))

    sums = np.zeros((4, groups.max(initial=-1) + 1))
    sections = np.zeros(sums.shape[1], np.int64)
    for block in found:
        sums[:, block.rows] += block.sums
        sections[block.rows] += block.sections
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
    return Frequencies(totals.astype(np.int64), holders.astype(np.int64), sections, np.maximum(variances, 0))


def counts_by_document(corpus: Subcorpus, matcher: Matcher) -> np.ndarray:
    """How many matches each document of the run has. It is 0 for those that are not chosen."""
    counts = np.zeros(len(corpus.chosen), np.int64)
    for documents, found in corpus.scan(partial(_count_matches, matcher), matcher):
        np.add.at(counts, documents, found)
    return counts


def _count_matches(matcher: Matcher, excerpt: Excerpt) -> tuple[np.ndarray, np.ndarray]:
    if matcher.is_one_word:
        _, sections, counts = excerpt.index.postings(matcher.phrases, excerpt.sections)
        return excerpt.index.documents[sections], counts.astype(np.int64)
    block = excerpt.read()
    sections = ranges_at(block.section_starts, matcher.find(block).starts)
    return np.unique(excerpt.documents[sections], return_counts=True)


def further_sections(documents: Documents, phrases: pa.Array, *, crosses_breaks: bool = False) -> np.ndarray:
    """For each phrase, the sections that hold it less the documents that do. Only long documents are read."""
    is_long = np.zeros(len(documents), bool)
    is_long[np.concatenate(documents.map(_long_documents))] = True
    if not (is_long.any() and len(phrases)):
        return np.zeros(len(phrases), np.int64)
    found = count_texts(Subcorpus(documents, is_long), phrases, crosses_breaks=crosses_breaks)
    return found.sections - found.documents


def _long_documents(part: IndexPart) -> np.ndarray:
    """Those that have several sections, or began in another block."""
    numbers, sections = np.unique(part.index().documents, return_counts=True)
    return np.append(numbers[sections > 1], part.continued).astype(np.int64)


class _TextFinder(NamedTuple):
    words: pa.Array
    word_rows: np.ndarray
    phrases: Matcher
    phrase_rows: np.ndarray

    def find(self, excerpt: Excerpt) -> np.ndarray:
        """Rows, sections and counts. The index has those of words, so only phrases need the text."""
        words, sections, counts = excerpt.index.postings(self.words, excerpt.sections)
        found = np.stack([self.word_rows[words], sections, counts])
        sections = excerpt.sections & self.phrases.candidate_sections(excerpt.index)
        if sections.any():
            block = replace(excerpt, sections=sections).read()
            phrases, starts, _ = self.phrases.find(block)
            own = np.flatnonzero(sections)[ranges_at(block.section_starts, starts)]
            found = np.hstack([found, [self.phrase_rows[phrases], own, np.ones_like(own)]])
        return found


class _BlockSums(NamedTuple):
    rows: np.ndarray
    sums: np.ndarray  # as ``_moments`` gives them
    sections: np.ndarray  # how many hold each row
    spanning: np.ndarray  # rows, documents and counts, for the documents that other blocks have part of
    section_tokens: np.ndarray


def _sum_block(finder: _TextFinder, spanning: np.ndarray, by_section: bool, excerpt: Excerpt) -> _BlockSums:
    index = excerpt.index
    rows, sections, counts = _summed(*finder.find(excerpt))
    distinct, rows = np.unique(rows, return_inverse=True)
    numbers, units = np.unique(index.documents, return_inverse=True)
    by_document = _summed(rows, units[sections], counts)
    spans = np.isin(numbers, spanning)[by_document[1]]
    own_rows, own_units, own_counts = by_document[:, ~spans]
    sums = _moments(own_rows, own_counts, np.bincount(units, index.tokens)[own_units], len(distinct))
    if by_section:
        sums[2:] = _moments(rows, counts, index.tokens[sections], len(distinct))[2:]
    shared_rows, units, counts = by_document[:, spans]
    shared = np.stack([distinct[shared_rows], numbers[units], counts])
    sizes = index.tokens[excerpt.sections] if by_section else np.empty(0)
    return _BlockSums(distinct, sums, np.bincount(rows), shared, sizes)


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

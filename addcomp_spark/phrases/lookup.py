"""The contexts of a few words and phrases that no stage has stored, from the sections that the index names.

They equal those of ``count_contexts``. That works through every token, and this only round the occurrences.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.passages import passage_tokens, passages
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.block_index import indices_in
from addcomp_spark.documents.matcher import Matcher, ranges_at
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus
from addcomp_spark.phrases.contexts import UnitCounts

# The rows of ``UnitCounts``.
_ROWS = _WHOLE, _FIRST_HALF, _EDGE_BEFORE, _EDGE_AFTER = range(4)


class LookedUp(NamedTuple):
    unit: UnitCounts
    documents: int


class _InBlock(NamedTuple):
    # For each occurrence: the index of its text, and its document.
    texts: np.ndarray
    documents: np.ndarray
    rows: csr_array  # the ``_ROWS`` of each text in turn


def look_up(counts: Counts, texts: Sequence[str]) -> dict[str, LookedUp]:
    """In one scan, for distinct texts."""
    matcher, lexicon = Matcher(texts), counts.lexicon
    work = partial(_count_block, matcher, lexicon, counts.window, passage_tokens(counts.tokens))
    occurrences = np.zeros(len(texts), np.int64)
    documents: list[set[int]] = [set() for _ in texts]
    rows = csr_array((len(texts) * len(_ROWS), len(lexicon)), dtype=np.int64)
    for block in filter(None, Subcorpus.of(counts.store).scan(work, matcher)):
        occurrences += np.bincount(block.texts, minlength=len(texts))
        rows += block.rows
        for index, holders in enumerate(documents):
            holders.update(block.documents[block.texts == index].tolist())
    found = {}
    for index, text in enumerate(texts):
        own = rows[index * len(_ROWS) : (index + 1) * len(_ROWS)]
        found[text] = LookedUp(UnitCounts(text, int(occurrences[index]), own), len(documents[index]))
    return found


def _count_block(
    matcher: Matcher, lexicon: Lexicon, window: int, longest_passage: int, excerpt: Excerpt
) -> _InBlock | None:
    block = excerpt.read()
    texts, starts, stops = matcher.find(block)
    if not len(starts):
        return None
    sections = ranges_at(block.section_starts, starts)
    is_needed = np.bincount(sections, minlength=len(block.document_lengths)) > 0
    if np.diff(block.section_starts)[is_needed].sum() < len(block.words):  # Then few words are looked up.
        block = block.keep_sentences(np.repeat(is_needed, block.document_lengths)).without_unused_words()
        texts, starts, stops = matcher.find(block)

    # A row for each occurrence, and a column for each token of its window.
    positions = np.hstack([starts[:, None] + np.arange(-window, 0), stops[:, None] + np.arange(window)])
    distinct, inverse = np.unique(block.tokens.take(positions, mode="clip"), return_inverse=True)
    contexts = indices_in(block.words.take(distinct), lexicon.words)[inverse].reshape(positions.shape)
    is_context = (contexts >= 0) & _in_same_range(block.sentence_starts, starts, positions)
    samples = np.full(positions.shape, _WHOLE)
    is_phrase = stops - starts > 1
    samples[is_phrase, 0], samples[is_phrase, -1] = _EDGE_BEFORE, _EDGE_AFTER

    passage_starts, halves = passages(block, lexicon, longest_passage, 2)
    passage = ranges_at(passage_starts, starts)
    bounds = np.append(passage_starts, len(block.tokens))
    is_in_half = (halves[passage] == 0) & (stops <= bounds[passage + 1])
    in_half = (
        is_context & (samples == _WHOLE) & is_in_half[:, None] & _in_same_range(bounds, starts, positions)
    )

    first_rows = np.broadcast_to(texts[:, None] * len(_ROWS), positions.shape)
    rows = np.append((first_rows + samples)[is_context], first_rows[in_half] + _FIRST_HALF)
    columns = np.append(contexts[is_context], contexts[in_half])
    shape = len(matcher.phrases) * len(_ROWS), len(lexicon)
    cells = csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape=shape)
    return _InBlock(texts, excerpt.documents[sections], cells)


def _in_same_range(bounds: np.ndarray, starts: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Whether each position is in the sentence or the passage of its row's start."""
    own = ranges_at(bounds, starts)[:, None]
    return (bounds[own] <= positions) & (positions < bounds[own + 1])

"""From sentence lines to a block of integer tokens, with the gaps, sentences and documents between them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TextBlock
from addcomp_spark.corpus.pieces import find_tokens, strings_between, words_of
from addcomp_spark.text.boundaries import is_break
from addcomp_spark.text.rules import Rules, Tokenization

# The most text that is cut at once, however long its lines are.
SLICE_BYTES = 20 << 20
MAX_SECTION_SENTENCES = 10_000

_SPACE = re.compile(rb"[ \n]")


class RecordStarts(NamedTuple):
    """The byte of the lines at which each record starts, and the two tables of ``TextBlock``."""

    offsets: np.ndarray
    records: pa.Table
    fields: pa.Table


def to_block(lines: bytes, rules: Rules, records: RecordStarts) -> TextBlock:
    """The same as ``rules.tokens`` on each line, where an empty line ends a document."""
    text = np.frombuffer(lines, np.uint8)
    line_ends = np.append(np.flatnonzero(text == ord("\n")), len(text))
    tokens_before = np.zeros(len(line_ends), np.int64)
    spelt, between, position = [], [], 0
    for start, stop in _slices(lines):
        spellings, starts, ends = find_tokens(text[start:stop], rules)
        edges = np.concatenate([[position - start], ends], dtype=np.int32) + np.int32(start)
        starts += start
        spelt.append(spellings)
        between.append(_gaps(text, edges[:-1], starts))
        tokens_before += np.searchsorted(starts, line_ends.astype(np.int32))
        position = edges[-1]
    between.append(_gaps(text, np.array([position]), np.array([len(text)])))
    spellings, spelling_ids = _merged(spelt)
    gaps, gap_ids = _merged(between)

    lengths = np.diff(tokens_before, prepend=0)
    is_sentence = lengths > 0
    if rules.tokenization is Tokenization.VERBATIM:
        is_blank = ~is_sentence
    else:  # A sentence that is all punctuation ends no document.
        is_blank = np.diff(line_ends, prepend=-1) == 1
    documents = _document_lengths(is_sentence, is_blank)
    first_line_ends = line_ends[is_sentence][np.cumsum(documents) - documents]
    record_ids = np.searchsorted(records.offsets, first_line_ends) - 1

    words, word_of_spelling = words_of(spellings, rules)
    gap_is_break = np.array(["\n" not in gap and is_break(gap) for gap in gaps.to_pylist()])
    breaks = gap_is_break.take(gap_ids[:-1])
    breaks[:1] = False
    return TextBlock(
        words=words,
        tokens=word_of_spelling.take(spelling_ids),
        sentence_lengths=lengths[is_sentence].astype(np.int32),
        document_lengths=documents,
        breaks=breaks,
        spellings=spellings,
        spelling_ids=spelling_ids,
        gaps=gaps,
        gap_ids=gap_ids[:-1],
        ending_ids=gap_ids[tokens_before[is_sentence]],
        records=records.records,
        fields=records.fields,
        record_ids=record_ids.astype(np.int32),
    )


def _slices(lines: bytes) -> Iterator[tuple[int, int]]:
    start = 0
    while space := _SPACE.search(lines, start + SLICE_BYTES):
        yield start, space.end()
        start = space.end()
    yield start, len(lines)


def _gaps(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.DictionaryArray:
    """The text of these spans. Most are one space, and need no closer look."""
    is_other = ends - starts != 1
    if len(text):
        is_other |= text.take(starts, mode="clip") != ord(" ")
    others = np.flatnonzero(is_other)
    edges = np.append(np.column_stack([starts[others], ends[others]]), len(text)).astype(np.int32)
    distinct = strings_between(text, edges).take(2 * np.arange(len(others))).dictionary_encode()
    ids = np.zeros(len(starts), np.int32)
    ids[others] = distinct.indices.to_numpy() + 1
    return pa.DictionaryArray.from_arrays(ids, pa.concat_arrays([pa.array([" "]), distinct.dictionary]))


def _merged(slices: list[pa.DictionaryArray]) -> tuple[pa.Array, np.ndarray]:
    """The distinct strings of all slices, and one numbering."""
    whole = pa.chunked_array(slices).unify_dictionaries().combine_chunks()
    return whole.dictionary.cast(pa.large_utf8()), whole.indices.to_numpy()


def _document_lengths(is_sentence: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    sizes = np.bincount(np.cumsum(is_blank)[is_sentence])
    sizes = sizes[sizes > 0]
    parts = -(-sizes // MAX_SECTION_SENTENCES)
    cut = np.full(parts.sum(), MAX_SECTION_SENTENCES, np.int32)
    cut[np.cumsum(parts) - 1] = sizes - (parts - 1) * MAX_SECTION_SENTENCES
    return cut

"""From sentence lines to a block of integer tokens.

Arrow splits the text at ASCII white space and numbers the distinct *pieces*. Only those, about a tenth of the
text, go through the rules that make words of them.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.corpus.normalize import Rules, Tokenization

# The most text that is split at once, however long its lines are.
SLICE_BYTES = 20 << 20
LONGEST_DOCUMENT = 10_000  # sentences

_SPACE = re.compile(rb"\s")


def to_block(lines: bytes, rules: Rules) -> TokenBlock:
    """The same as ``rules.words`` on each line, where an empty line ends a document."""
    vocabularies, tokens, token_ends, byte_ends = [], [], [], []
    known = counted = 0
    for start, text in _slices(lines):
        ends = np.flatnonzero(text == ord("\n"))
        words, ids, offsets = _number(text, ends, rules)
        vocabularies.append(words)
        tokens.append(ids + np.int32(known) if known else ids)
        token_ends.append(counted + offsets.astype(np.int64))
        byte_ends.append(start + ends)
        known, counted = known + len(words), counted + len(ids)
    lengths = np.diff(np.concatenate([[0], *token_ends, [counted]]))
    if rules.tokenization is Tokenization.VERBATIM:
        is_blank = lengths == 0
    else:  # A sentence that is all punctuation ends no document.
        is_blank = np.diff(np.concatenate([[-1], *byte_ends, [len(lines)]])) == 1
    words, ids = _merged(vocabularies, tokens, rules)
    sentences, documents = lengths[lengths > 0].astype(np.int32), _document_lengths(lengths, is_blank)
    return TokenBlock(words, ids, sentences, documents, np.zeros(len(ids), bool))


def _slices(lines: bytes) -> Iterator[tuple[int, np.ndarray]]:
    start, data = 0, np.frombuffer(lines, np.uint8)
    while space := _SPACE.search(lines, start + SLICE_BYTES):
        yield start, data[start : space.end()]
        start = space.end()
    yield start, data[start:]


def _number(text: np.ndarray, ends: np.ndarray, rules: Rules) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """Distinct words, the text as places among them, and how many tokens precede each line end."""
    split = pc.ascii_split_whitespace(_rows(text, ends))
    pieces = split.values.dictionary_encode()
    words, words_of_piece = _words_of(pieces.dictionary, rules)
    expanded = words_of_piece.take(pieces.indices)
    offsets = expanded.offsets.to_numpy()[split.offsets.to_numpy()[1:-1]]
    return words, expanded.values.to_numpy(), offsets


def _words_of(pieces: pa.Array, rules: Rules) -> tuple[pa.Array, pa.ListArray]:
    """Distinct words, and for each piece the places of its words: none, one or several."""
    if rules.tokenization is not Tokenization.VERBATIM:
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(pieces)], pieces), "\n")[0].as_py()
        text = np.frombuffer(rules.spaced(joined).encode(), np.uint8)
        pieces = _rows(text, np.flatnonzero(text == ord("\n")))
    split = pc.utf8_split_whitespace(pieces)
    is_word = pc.binary_length(split.values).to_numpy() > 0
    offsets = np.concatenate([[0], np.cumsum(is_word)])[split.offsets.to_numpy()]
    words = split.values.filter(is_word).dictionary_encode()
    return words.dictionary, pa.ListArray.from_arrays(offsets.astype(np.int32), words.indices)


def _rows(text: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The lines of valid UTF-8 as an Arrow array, without a copy."""
    offsets = np.concatenate([[0], ends + 1, [len(text)]]).astype(np.int32)
    return pa.Array.from_buffers(pa.utf8(), len(ends) + 1, [None, pa.py_buffer(offsets), pa.py_buffer(text)])


def _merged(
    vocabularies: list[pa.Array], tokens: list[np.ndarray], rules: Rules
) -> tuple[pa.Array, np.ndarray]:
    """One numbering for all slices, in which forms with the same lemma are one word."""
    words = pa.concat_arrays([vocabulary.cast(pa.large_utf8()) for vocabulary in vocabularies])
    if len(tokens) == 1 and not rules.lemmatize:
        return words, tokens[0]
    if rules.lemmatize:
        words = pa.array(map(rules.lemma, words.to_pylist()), pa.large_utf8())
    distinct = words.dictionary_encode()
    places = distinct.indices.to_numpy()
    for number, ids in enumerate(tokens):
        tokens[number] = places[ids]
    return distinct.dictionary, np.concatenate(tokens)


def _document_lengths(lengths: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    sizes = np.bincount(np.cumsum(is_blank)[lengths > 0])
    sizes = sizes[sizes > 0]
    parts = -(-sizes // LONGEST_DOCUMENT)
    cut = np.full(parts.sum(), LONGEST_DOCUMENT, np.int32)
    cut[np.cumsum(parts) - 1] = sizes - (parts - 1) * LONGEST_DOCUMENT
    return cut

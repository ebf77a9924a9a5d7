"""From sentence lines to a block of integer tokens.

The text is cut at ASCII white space, and Arrow numbers the distinct *pieces*. Only those, about a tenth of
the text, go through the rules that make words of them.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import Origin, TextBlock
from addcomp_spark.corpus.boundaries import is_break
from addcomp_spark.corpus.rules import Rules, Tokenization

# The most text that is cut at once, however long its lines are.
SLICE_BYTES = 20 << 20
LONGEST_DOCUMENT = 10_000  # sentences

_SPACE = re.compile(rb"[ \n]")
_NO_ORIGIN = [(0, Origin("", None))]


def to_block(lines: bytes, rules: Rules, origins: Sequence[tuple[int, Origin]] = _NO_ORIGIN) -> TextBlock:
    """The same as ``rules.tokens`` on each line, where an empty line ends a document.

    Each of the ``origins`` holds from its byte of ``lines`` onward.
    """
    text = np.frombuffer(lines, np.uint8)
    line_ends = np.append(np.flatnonzero(text == ord("\n")), len(text))
    tokens_before = np.zeros(len(line_ends), np.int64)
    spelt, between, position = [], [], 0
    for start, stop in _slices(lines):
        spellings, starts, ends = _find_tokens(text[start:stop], rules)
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
    origin_ids = np.searchsorted([offset for offset, _ in origins], first_line_ends) - 1

    words, word_of_spelling = _words_of(spellings, rules)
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
        files=pa.array([origin.file for _, origin in origins], pa.large_utf8()),
        labels=pa.array([origin.label for _, origin in origins], pa.large_utf8()),
        origin_ids=origin_ids.astype(np.int32),
    )


def _slices(lines: bytes) -> Iterator[tuple[int, int]]:
    start = 0
    while space := _SPACE.search(lines, start + SLICE_BYTES):
        yield start, space.end()
        start = space.end()
    yield start, len(lines)


def _find_tokens(text: np.ndarray, rules: Rules) -> tuple[pa.DictionaryArray, np.ndarray, np.ndarray]:
    """Each token's spelling, and the bytes at which it starts and ends."""
    spaces = np.flatnonzero((text == ord(" ")) | (text == ord("\n")))
    edges = np.concatenate([[0], spaces + 1, [len(text)]], dtype=np.int32)
    pieces = _strings(text, edges).dictionary_encode()
    is_plain, plain = _plain_words(pieces.dictionary, rules)
    others, counts, spans = _cut(pieces.dictionary.filter(~is_plain), rules)
    spellings = pa.concat_arrays([plain, others]).dictionary_encode()
    starts = np.concatenate([np.zeros(len(plain), np.int32), spans[0]])
    ends = np.concatenate([pc.binary_length(plain).to_numpy(), spans[1]])
    # Each piece of the text is replaced by the list of its words. Those of the plain pieces come first.
    firsts = np.cumsum(np.concatenate([[0], np.ones(len(plain)), counts]), dtype=np.int32)
    places = np.where(is_plain, np.cumsum(is_plain), len(plain) + np.cumsum(~is_plain)) - 1
    lists = pa.ListArray.from_arrays(firsts, np.arange(len(spellings), dtype=np.int32))
    lists = lists.take(places).take(pieces.indices)
    found = lists.values.to_numpy()
    piece_starts = np.repeat(edges[:-1], np.diff(lists.offsets.to_numpy()))
    return spellings.take(found), piece_starts + starts.take(found), piece_starts + ends.take(found)


def _plain_words(pieces: pa.Array, rules: Rules) -> tuple[np.ndarray, pa.Array]:
    """Which pieces start with their only word, so plainly that the rules need not be asked, and the words."""
    is_raw = rules.tokenization is Tokenization.RAW
    words = pc.ascii_rtrim(pieces, ' \n,;:!?)"' if is_raw else " \n")
    is_plain = pc.ascii_is_alnum(words)
    return is_plain.to_numpy(zero_copy_only=False), words.filter(is_plain)


def _cut(pieces: pa.Array, rules: Rules) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The words in all pieces, how many each piece has, and their starts and ends within their piece.

    Every piece but the last ends in white space, so they can be cut as one text.
    """
    edges = _edges(pieces)
    parts = pa.array(rules.cut(pieces.buffers()[2][: edges[-1]].to_pybytes().decode()), pa.utf8())
    spans = _edges(parts)[1:-1].reshape(-1, 2).T
    counts = np.diff(np.searchsorted(spans[0], edges))
    return parts[1::2], counts, spans - np.repeat(edges[:-1], counts)


def _gaps(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.DictionaryArray:
    """The text of these spans. Most are one space, and need no closer look."""
    is_space = ends - starts == 1
    is_space[is_space] = text[starts[is_space]] == ord(" ")
    others = np.flatnonzero(~is_space)
    edges = np.append(np.column_stack([starts[others], ends[others]]), len(text)).astype(np.int32)
    distinct = _strings(text, edges).take(2 * np.arange(len(others))).dictionary_encode()
    ids = np.zeros(len(starts), np.int32)
    ids[others] = distinct.indices.to_numpy() + 1
    return pa.DictionaryArray.from_arrays(ids, pa.concat_arrays([pa.array([" "]), distinct.dictionary]))


def _strings(text: np.ndarray, edges: np.ndarray) -> pa.Array:
    """Valid UTF-8 as an Arrow array of the strings between these bytes, without a copy."""
    return pa.Array.from_buffers(pa.utf8(), len(edges) - 1, [None, pa.py_buffer(edges), pa.py_buffer(text)])


def _edges(strings: pa.Array) -> np.ndarray:
    return np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1)


def _merged(slices: list[pa.DictionaryArray]) -> tuple[pa.Array, np.ndarray]:
    """The distinct strings of all slices, and one numbering."""
    whole = pa.chunked_array(slices).unify_dictionaries().combine_chunks()
    return whole.dictionary.cast(pa.large_utf8()), whole.indices.to_numpy()


def _words_of(spellings: pa.Array, rules: Rules) -> tuple[pa.Array, np.ndarray]:
    """The distinct words, and each spelling's place among them."""
    if rules.tokenization is Tokenization.VERBATIM and not rules.lemmatize:
        return spellings, np.arange(len(spellings), dtype=np.int32)
    words = pa.array(rules.word_for_each(spellings.to_pylist()), pa.large_utf8()).dictionary_encode()
    return words.dictionary, words.indices.to_numpy()


def _document_lengths(is_sentence: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    sizes = np.bincount(np.cumsum(is_blank)[is_sentence])
    sizes = sizes[sizes > 0]
    parts = -(-sizes // LONGEST_DOCUMENT)
    cut = np.full(parts.sum(), LONGEST_DOCUMENT, np.int32)
    cut[np.cumsum(parts) - 1] = sizes - (parts - 1) * LONGEST_DOCUMENT
    return cut

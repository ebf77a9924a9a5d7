"""The token rules applied to megabytes of text at once.

The text is cut at spaces and line ends, and Arrow numbers the distinct *pieces*, about a tenth of all. Most
of those are plain words, which Arrow handles too. Only the rest go through the rules.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.text.boundaries import LONGEST_ABBREVIATION
from addcomp_spark.text.rules import Rules, Tokenization
from addcomp_spark.text.spelling import DOTLESS_I

_LETTER = r"[\p{Ll}\p{Lu}0-9]"
_WORD = rf"{_LETTER}+(?:-{_LETTER}+)*"
_NO_ABBREVIATION = rf"{_LETTER}{{{LONGEST_ABBREVIATION + 1},}}|[0-9]+(?:[.,][0-9]+)*"
# Pieces that plainly hold one word. In raw text, punctuation may stand round it.
_PLAIN_TOKEN = rf"^{_LETTER}+[ \n]$"
_PLAIN_RAW = rf'^[("]*(?:{_WORD}(?:[,;:!?)"][.,;:!?)"]*)?|(?:{_NO_ABBREVIATION})[.,;:!?)"]*)[ \n]$'
# Spellings that need nothing but lower case: Latin-1's letters and the usual Cyrillic ones.
_PLAIN_SPELLING = r"^[0-9a-zA-ZÀ-ÖØ-öø-ÿЀ-џ'\-]+$"


def find_tokens(text: np.ndarray, rules: Rules) -> tuple[pa.DictionaryArray, np.ndarray, np.ndarray]:
    """Each token's spelling, and the bytes at which it starts and ends."""
    spaces = np.flatnonzero((text == ord(" ")) | (text == ord("\n")))
    edges = np.concatenate([[0], spaces + 1, [len(text)]], dtype=np.int32)
    pieces = strings_between(text, edges).dictionary_encode()
    lists, spellings, (starts, ends) = _tokens_by_piece(pieces.dictionary, rules)
    expanded = lists.take(pieces.indices)
    found = expanded.values.to_numpy().astype(np.intp)
    piece_starts = edges.take(expanded.value_parent_indices().to_numpy())
    spelt = spellings.dictionary_encode().take(found)
    return spelt, piece_starts + starts.take(found), piece_starts + ends.take(found)


def words_of(spellings: pa.Array, rules: Rules) -> tuple[pa.Array, np.ndarray]:
    """The distinct words, and each spelling's index among them."""
    is_verbatim = rules.tokenization is Tokenization.VERBATIM
    if is_verbatim and not rules.lemmatize:
        return spellings, np.arange(len(spellings), dtype=np.int32)
    needs_rules = pc.invert(pc.match_substring_regex(spellings, _PLAIN_SPELLING))
    if rules.keep_case or rules.lemmatize or rules.language in DOTLESS_I:
        needs_rules = pc.is_valid(spellings)
    by_rules = pa.array(map(rules.word, spellings.filter(needs_rules).to_pylist()), spellings.type)
    words = pc.replace_with_mask(pc.utf8_lower(spellings), needs_rules, by_rules).dictionary_encode()
    return words.dictionary, words.indices.to_numpy()


def strings_between(text: np.ndarray, edges: np.ndarray) -> pa.Array:
    """Valid UTF-8 as an Arrow array of the strings between these bytes, without a copy."""
    return pa.Array.from_buffers(pa.utf8(), len(edges) - 1, [None, pa.py_buffer(edges), pa.py_buffer(text)])


def _tokens_by_piece(pieces: pa.Array, rules: Rules) -> tuple[pa.ListArray, pa.Array, np.ndarray]:
    """For each piece a list of token numbers, and by number each token's spelling and span in its piece."""
    is_raw = rules.tokenization is Tokenization.RAW
    matches = pc.match_substring_regex(pieces, _PLAIN_RAW if is_raw else _PLAIN_TOKEN)
    is_plain = matches.to_numpy(zero_copy_only=False)
    to_word_end = pc.ascii_rtrim(pieces.filter(is_plain), ' \n.,;:!?)"')
    plain = pc.ascii_ltrim(to_word_end, '("')
    ends = pc.binary_length(to_word_end).to_numpy()
    plain_spans = np.stack([ends - pc.binary_length(plain).to_numpy(), ends])
    others, counts, other_spans = _cut(pieces.filter(~is_plain), rules)
    # The tokens of the plain pieces are numbered first.
    spellings = pa.concat_arrays([plain, others])
    firsts = np.cumsum(np.concatenate([[0], np.ones(len(plain), int), counts]), dtype=np.int32)
    lists = pa.ListArray.from_arrays(firsts, np.arange(len(spellings), dtype=np.int32))
    indices = np.where(is_plain, np.cumsum(is_plain), len(plain) + np.cumsum(~is_plain)) - 1
    return lists.take(indices), spellings, np.hstack([plain_spans, other_spans])


def _cut(pieces: pa.Array, rules: Rules) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The words in all pieces, how many each piece has, and their starts and ends within their piece.

    Every piece but the last ends in white space, so they can be cut as one text.
    """
    edges = _edges(pieces)
    parts = pa.array(rules.cut(pieces.buffers()[2][: edges[-1]].to_pybytes().decode()), pa.utf8())
    spans = _edges(parts)[1:-1].reshape(-1, 2).T
    counts = np.diff(np.searchsorted(spans[0], edges))
    return parts[1::2], counts, spans - np.repeat(edges[:-1], counts)


def _edges(strings: pa.Array) -> np.ndarray:
    return np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1)

"""From a batch of texts to the ids of their words and terms."""

import re
from collections.abc import Sequence
from struct import Struct
from threading import Lock

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.term_trie import BREAK, TermTrie
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.text.boundaries import PLAIN_PIECE, is_abbreviation
from addcomp_spark.text.rules import PieceCache, Tokenization

# In tokenised text each line is a sentence. Raw text may be wrapped.
_LINE_END, _BLANK_LINE = re.compile(r"\n"), re.compile(r"\n\s*?\n")
_pack = Struct("i").pack
_PACKED_BREAK = _pack(BREAK)
_MAX_UNKNOWN_CHARACTERS = 4_000_000


class Tokenizer:
    """An entry's id is its row. Unknown words are numbered after the entries, as they are met."""

    def __init__(self, data: ModelData, vocabulary: Vocabulary) -> None:
        self.unknown: list[str] = []
        self._unknown_ids: dict[str, int] = {}
        self._unknown_characters = 0
        self._lock = Lock()
        self._data, self._vocabulary = data, vocabulary
        self._pieces = PieceCache(self._read_piece)
        self._paragraph_end = _LINE_END if data.rules.tokenization is Tokenization.VERBATIM else _BLANK_LINE
        self._has_short_cuts = data.rules.tokenization is Tokenization.RAW and data.rules.version > 1
        term_words = [self._id(word) for term in data.terms for word in term.split(" ")]
        lengths = np.array([term.count(" ") + 1 for term in data.terms], int)
        self._terms = TermTrie(np.array(term_words, np.int32), lengths, data.gains)

    @property
    def is_full(self) -> bool:
        """Whether it holds so many unknown words that a new one should replace it."""
        return self._unknown_characters > _MAX_UNKNOWN_CHARACTERS

    def ids(self, texts: Sequence[str], *, with_terms: bool) -> tuple[np.ndarray, np.ndarray]:
        """The ids of all the texts, and the index of the text that each belongs to."""
        packed = list(map(self._read_text, texts))
        ids = np.frombuffer(b"".join(packed), np.int32)
        owners = np.repeat(np.arange(len(texts)), [len(text) // ids.itemsize for text in packed])
        if with_terms:
            ids = self._terms.merge(ids, first_term_id=len(self._data.words))
        return ids[ids != BREAK], owners[ids != BREAK]

    def _read_text(self, text: str) -> bytes:
        """Ids are cached as bytes, because joining those is far quicker than joining lists."""
        if "\n" in text and len(paragraphs := self._paragraph_end.split(text)) > 1:
            return b"".join(map(self._read_text, paragraphs))
        return b"".join(map(self._pieces.__getitem__, self._data.rules.plain(text).split())) + _PACKED_BREAK

    def _read_piece(self, piece: str) -> bytes:
        rules = self._data.rules
        if self._has_short_cuts and (plain := PLAIN_PIECE.fullmatch(piece)):  # Only a short cut.
            before, written, after = plain.groups()
            if not (before or after):
                return _pack(self._id(rules.word(written)))
            if after == "." and is_abbreviation(written, rules.language):
                after = ""
            return _PACKED_BREAK * len(before) + self._pieces[written] + _PACKED_BREAK * len(after)
        ids: list[int] = []
        for word, _, _ in rules.read_piece(piece):
            ids += [BREAK] if word is None else map(self._id, self._vocabulary.parts(word))
        return b"".join(map(_pack, ids))

    def _id(self, word: str) -> int:
        if (row := self._data.rows.get(word)) is not None:
            return row
        with self._lock:
            if word not in self._unknown_ids:
                self._unknown_ids[word] = len(self._data.entries) + len(self.unknown)
                self._unknown_characters += len(word)
                self.unknown.append(word)
            return self._unknown_ids[word]

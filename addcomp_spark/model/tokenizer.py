"""From a batch of texts to the ids of their words and terms."""

import re
from array import array
from collections.abc import Sequence
from threading import Lock

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.term_trie import BREAK, TermTrie
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.text.rules import PieceCache, Tokenization

# In tokenised text each line is a sentence. Raw text may be wrapped.
_LINE_END, _BLANK_LINE = re.compile(r"\n"), re.compile(r"\n\s*?\n")
_PACKED_BREAK = array("i", [BREAK]).tobytes()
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
        if piece.isascii() and piece.isalnum():  # Only a short cut, as is the next.
            return array("i", [self._id(rules.word(piece))]).tobytes()
        if rules.tokenization is Tokenization.RAW and piece[-1] in ",;)" and piece[:-1].isalpha():
            return self._pieces[piece[:-1]] + _PACKED_BREAK
        ids = array("i")
        for word in rules.words_and_breaks(piece):
            ids.extend([BREAK] if word is None else map(self._id, self._vocabulary.parts(word)))
        return ids.tobytes()

    def _id(self, word: str) -> int:
        if (row := self._data.rows.get(word)) is not None:
            return row
        with self._lock:
            if word not in self._unknown_ids:
                self._unknown_ids[word] = len(self._data.entries) + len(self.unknown)
                self._unknown_characters += len(word)
                self.unknown.append(word)
            return self._unknown_ids[word]

"""The index of one block: how often each of its words occurs in each of its sections."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.block_files import read_columns, write_columns
from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.location import Location

_FEW_WORDS = 4


@dataclass(frozen=True)
class BlockIndex:
    """A *posting* is a section and a count. They are sorted by word, and then by section."""

    words: pa.Array  # those of the block
    lengths: np.ndarray  # for each word, the number of its postings
    sections: np.ndarray  # for each posting
    counts: np.ndarray  # for each posting
    documents: np.ndarray  # for each section, the number of its document in the run
    tokens: np.ndarray  # for each section

    @staticmethod
    def of(block: TokenBlock, documents: np.ndarray) -> BlockIndex:
        sizes = np.diff(block.section_starts)
        key_type = np.min_scalar_type(len(block.words) * len(sizes)).type
        keys = block.tokens.astype(key_type) * key_type(len(sizes))
        keys += np.repeat(np.arange(len(sizes), dtype=key_type), sizes)
        keys, counts = np.unique(keys, return_counts=True)
        words, sections = np.divmod(keys, key_type(len(sizes)))
        lengths = np.bincount(words.astype(np.intp), minlength=len(block.words))
        lengths, sections, counts = map(_narrow, (lengths, sections, counts))
        return BlockIndex(block.words.cast(pa.string()), lengths, sections, counts, documents, sizes)

    @staticmethod
    def read(file: Stored) -> BlockIndex:
        return BlockIndex(**read_columns(file.read_mapped(), [field.name for field in fields(BlockIndex)]))

    def write(self, file: Location) -> None:
        """Compression would save a third of the space, and make a look-up several times as slow."""
        write_columns(file, {field.name: getattr(self, field.name) for field in fields(self)}, compress=False)

    def postings(self, words: pa.Array, sections: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Those of distinct words in a boolean mask of sections: each one's word, its section and count.

        A word is given as its index in ``words``.
        """
        if len(words) > _FEW_WORDS and self.tokens[sections].sum() < len(self.words):  # Little text.
            found = np.flatnonzero(sections.take(self.sections))
            word_ids = np.searchsorted(np.cumsum(self.lengths, dtype=np.int64), found, side="right")
            distinct, repeats = np.unique(word_ids, return_inverse=True)
            indices = indices_in(self.words.take(distinct), words)[repeats]
        else:
            indices = indices_in(self.words, words)
            word_ids = np.flatnonzero(indices >= 0)
            found, indices = self._postings_of(word_ids), np.repeat(indices[word_ids], self.lengths[word_ids])
        is_wanted = (indices >= 0) & sections.take(self.sections[found])
        found = found[is_wanted]
        return indices[is_wanted], self.sections[found], self.counts[found]

    def _postings_of(self, word_ids: np.ndarray) -> np.ndarray:
        """The indices of these words' postings, word by word."""
        lengths = self.lengths[word_ids].astype(np.int64)
        stops = np.cumsum(self.lengths[: word_ids.max(initial=-1) + 1], dtype=np.int64)
        shifts = stops[word_ids] - np.cumsum(lengths)
        return np.arange(lengths.sum()) + np.repeat(shifts, lengths)

    def sections_with(self, word_ids: np.ndarray) -> np.ndarray:
        """A boolean mask of the sections that hold any of these words."""
        found = np.zeros(len(self.documents), bool)
        found[self.sections[self._postings_of(word_ids)]] = True
        return found


def indices_in(words: pa.Array, wanted: pa.Array) -> np.ndarray:
    """For each word, its index in ``wanted``, or -1. Neither has a word twice."""
    indices, wanted = np.full(len(words), -1, np.int32), wanted.cast(words.type)
    if len(wanted) <= _FEW_WORDS:  # Searching is quicker than hashing, and finds a common word early.
        for index, word in enumerate(wanted):
            if (found := pc.index(words, word).as_py()) >= 0:
                indices[found] = index
    elif len(wanted) > len(words):  # The shorter list makes the hash table.
        found = pc.index_in(wanted, words)
        indices[found.drop_null()] = pc.indices_nonzero(found.is_valid())
    else:
        indices = pc.index_in(words, wanted).fill_null(-1).to_numpy()
    return indices


def _narrow(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.min_scalar_type(numbers.max()))

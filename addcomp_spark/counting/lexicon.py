"""The lexicon, in memory and as a table."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words by id: count descending, then code-point order."""

    words: pa.Array
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    def __reduce__(self) -> tuple[type, tuple[pa.Array, np.ndarray]]:
        """Pickled without ``ids``, which every task would have to unpack."""
        return Lexicon, (self.words, self.counts)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: id_ for id_, word in enumerate(self.words.to_pylist())}

    def id_of(self, word: str) -> int:
        if word not in self.ids:
            raise InputError(f"{word!r} is not in the lexicon.{self.near_spellings(word)}")
        return self.ids[word]

    def near_spellings(self, word: str) -> str:
        """A sentence to add to a message, or nothing."""
        near = difflib.get_close_matches(word, self.ids, n=5)
        return f" Near spellings: {', '.join(near)}." if near else ""

    def index(self, word: str) -> int:
        """Its id, or -1. For a few words, that is quicker than ``ids``."""
        return pc.index(self.words, word).as_py()

    def lookup(self, words: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """The int32 id of each word, or -1."""
        return pc.index_in(words, self.words.cast(words.type)).fill_null(-1).to_numpy()

    def to_table(self) -> pa.Table:
        return pa.table([np.arange(len(self)), self.words, self.counts], schema=layout.LEXICON_SCHEMA)

    @staticmethod
    def from_table(table: pa.Table) -> Lexicon:
        return Lexicon(table["word"].combine_chunks(), table["count"].to_numpy())

"""The targets of a kind, in memory and as a table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout

# The driver and every task hold the lexicon and a kind's targets.
MAX_TARGETS = 20_000_000


@dataclass(frozen=True)
class Targets:
    """The targets of one kind, by id. Those of Λ come first, and the listed ones after them."""

    s: np.ndarray  # lexicon ids
    t: np.ndarray  # lexicon ids, or -1 for a one-word kind
    counts: np.ndarray
    listed: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def frequent(self) -> int:
        """How many reach the threshold: the size of Λ."""
        return int(np.count_nonzero(~self.listed))

    @staticmethod
    def of_words(lexicon: Lexicon) -> Targets:
        size = len(lexicon)
        return Targets(np.arange(size), np.full(size, -1), lexicon.counts, np.zeros(size, bool))

    def take(self, ids: np.ndarray) -> Targets:
        return Targets(self.s[ids], self.t[ids], self.counts[ids], self.listed[ids])

    def find(self, s: np.ndarray, t: np.ndarray, *, ordered: bool) -> np.ndarray:
        """The int32 id of the bigram of each pair of lexicon ids, or -1."""
        keys = pair_keys(s, t) if ordered else pair_keys(np.minimum(s, t), np.maximum(s, t))
        return pc.index_in(keys, pa.array(pair_keys(self.s, self.t))).fill_null(-1).to_numpy()

    def to_table(self, lexicon: Lexicon, first_id: int = 0) -> pa.Table:
        s, t = (lexicon.words.take(pa.array(ids, mask=ids < 0)) for ids in (self.s, self.t))
        ids = np.arange(first_id, first_id + len(self))
        return pa.table([ids, s, t, self.counts, self.listed], schema=layout.TARGETS_SCHEMA)

    @staticmethod
    def from_table(table: pa.Table, lexicon: Lexicon) -> Targets:
        table = table.sort_by("id")
        s, t = lexicon.lookup(table["s"]), lexicon.lookup(table["t"])
        return Targets(s, t, table["count"].to_numpy(), table["listed"].to_numpy())


def pair_keys(s: np.ndarray, t: np.ndarray) -> np.ndarray:
    """One int64 for each pair of ids, in the order of (s, t). It is negative if either id is."""
    return s.astype(np.int64) << 32 | t


def require_within_limit(what: str, count: int) -> None:
    if count > MAX_TARGETS:
        raise InputError(
            f"{count:,} {what} reach the threshold; the limit is {MAX_TARGETS:,}. Raise --min-count."
        )

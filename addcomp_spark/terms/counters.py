"""Two ways to add up what is found in clauses: by key, and in a table of known shape."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyzstd

from addcomp_spark.counting.shards import Shard, few_buckets
from addcomp_spark.errors import InputError
from addcomp_spark.terms.clauses import ClauseReader, Clauses

# The most keys that may reach the threshold in one pass. They go to the driver, and on to every task.
MAX_KEYS = 20_000_000


class KeyCounts(NamedTuple):
    keys: np.ndarray  # sorted
    counts: np.ndarray
    uses: np.ndarray  # the count, where a repeated sentence weighs as one


# Distinct keys with their counts. Then those in repeated sentences, with what their weights lack.
_Piece = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class KeyCounter:
    """Gives the keys that reach the threshold. The others go no further than the reducers."""

    # Gives, for each block, the int64 keys that it holds and the weight of each.
    find: Callable[[Shard], Iterable[tuple[np.ndarray, np.ndarray]]]
    min_count: int

    def buckets(self, shards: int, cores: int) -> list[int]:
        """Each is the number of keys that its reducer may keep."""
        return [MAX_KEYS // shards] * shards

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[_Piece]:
        found, repeated, lacking = [], [], []
        for keys, weights in self.find(shard):
            in_repeats = np.flatnonzero(weights < 1)
            found.append(keys)
            repeated.append(keys[in_repeats])
            lacking.append(1 - weights[in_repeats])
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        del found
        repeated_keys, lacks = _sum_by_key(repeated, lacking)
        for own, own_repeated in zip(
            *(_by_bucket(k, len(buckets)) for k in (keys, repeated_keys)), strict=True
        ):
            yield keys[own], counts[own].astype(np.int32), repeated_keys[own_repeated], lacks[own_repeated]

    def add(self, limit: int, pieces: Iterator[_Piece]) -> KeyCounts | None:
        found, counted, repeated, lacking = zip(*pieces, strict=True)
        keys, counts = _sum_by_key(found, counted)
        is_frequent = counts >= self.min_count
        if np.count_nonzero(is_frequent) > limit:
            return None
        uses = counts.copy()
        repeated_keys, lacks = _sum_by_key(repeated, lacking)
        uses[np.searchsorted(keys, repeated_keys)] -= lacks
        return KeyCounts(keys[is_frequent], counts[is_frequent].astype(np.int64), uses[is_frequent])

    def finish(self, totals: list[KeyCounts | None]) -> KeyCounts:
        if any(total is None for total in totals):
            raise InputError(
                f"Over {MAX_KEYS:,} n-grams of one length occur {self.min_count} times or more. "
                "Raise --min-count."
            )
        keys, counts, uses = map(np.concatenate, zip(*totals, strict=True))
        order = np.argsort(keys, kind="stable")
        return KeyCounts(keys[order], counts[order], uses[order])


@dataclass(frozen=True)
class TableCounter:
    """Gives a table of sums, to which ``note`` adds what it finds in each block."""

    reader: ClauseReader
    note: Callable[[Clauses, np.ndarray], None]
    shape: tuple[int, int]
    with_text: bool = False

    def buckets(self, shards: int, cores: int) -> range:
        """Each is a run of the table's rows."""
        return few_buckets(shards)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[bytes]:
        table = np.zeros(self.shape)
        for stored in shard.stored:
            self.note(self.reader.read(stored, with_text=self.with_text), table)
        return map(_packed, np.array_split(table, len(buckets)))

    def add(self, bucket: int, pieces: Iterator[bytes]) -> bytes:
        total = _unpacked(next(pieces)).copy()
        for piece in pieces:
            total += _unpacked(piece)
        return _packed(total)

    def finish(self, totals: list[bytes]) -> np.ndarray:
        return np.concatenate(list(map(_unpacked, totals))).reshape(self.shape)


def _packed(rows: np.ndarray) -> bytes:
    """They are mostly small whole numbers, and unpacked they would fill the JVM's heap."""
    return pyzstd.compress(rows.reshape(-1).view(np.uint8).data, 1)


def _unpacked(packed: bytes) -> np.ndarray:
    return np.frombuffer(pyzstd.decompress(packed), np.float64)


def _sum_by_key(keys: Iterable[np.ndarray], values: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Doubles hold whole numbers exactly up to 2⁵³."""
    joined = np.concatenate(list(keys))
    order = np.argsort(joined, kind="stable")  # Quick on pieces that are sorted already.
    joined = joined[order]
    firsts = np.flatnonzero(np.diff(joined, prepend=-1))
    return joined[firsts], np.add.reduceat(np.concatenate(list(values))[order], firsts, dtype=np.float64)


def _by_bucket(keys: np.ndarray, buckets: int) -> list[np.ndarray]:
    """The positions of each bucket's keys, in order."""
    homes = ((keys ^ keys >> 32).astype(np.uint32) % buckets).astype(np.min_scalar_type(buckets))
    return np.split(np.argsort(homes, kind="stable"), np.cumsum(np.bincount(homes, minlength=buckets))[:-1])

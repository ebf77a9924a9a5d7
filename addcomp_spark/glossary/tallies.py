"""What the glossary's counters share: tables that are added up by key, and of which the top is kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa
import xxhash

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting.shards import Shard


class Tally:
    """A counter for the scan. Rows are bucketed by their column ``hash``."""

    keys: ClassVar[tuple[str, ...]]
    # The driver gets about twice as many rows at most, whatever the size of the corpus.
    max_rows: ClassVar[int]

    def rows(self, stored: StoredBlock) -> pa.Table:
        raise NotImplementedError

    def best(self, totals: pa.Table, limit: int) -> pa.Table:
        order = [("count", "descending"), *((key, "ascending") for key in self.keys)]
        return totals.sort_by(order).slice(0, limit)

    def buckets(self, shards: int, cores: int) -> list[int]:
        """Each is the number of rows that a reducer may keep."""
        return [2 * self.max_rows // shards] * shards

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[pa.Table]:
        table = self.added(self.added([self.rows(stored)]) for stored in shard.stored)
        homes = (table["hash"].to_numpy() >> np.uint64(8)) % np.uint64(len(buckets))
        return (table.filter(homes == bucket) for bucket in range(len(buckets)))

    def add(self, bucket: int, pieces: Iterator[pa.Table]) -> pa.Table:
        return self.best(self.added(pieces), bucket)

    def finish(self, totals: list[pa.Table]) -> pa.Table:
        return self.best(pa.concat_tables(totals), self.max_rows)

    def added(self, tables: Iterable[pa.Table]) -> pa.Table:
        return grouped(pa.concat_tables(tables), ["hash", *self.keys])


def grouped(table: pa.Table, keys: list[str]) -> pa.Table:
    """The other columns are added up, except ``example``, of which the lowest is kept."""
    others = [name for name in table.column_names if name not in keys]
    functions = [(name, "min" if name == "example" else "sum") for name in others]
    totals = table.group_by(keys, use_threads=False).aggregate(functions)
    return totals.select([*keys, *map("_".join, functions)]).rename_columns([*keys, *others])


def string_hashes(strings: Iterable[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(string.encode()) for string in strings], np.uint64)

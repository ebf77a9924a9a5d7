"""What the glossary's counters share: tables that are added up by key, and of which the top is kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting.shards import Shard

# A bucket then has the rows of about a million tokens, which a reducer holds several times over.
_BUCKETS_PER_SHARD = 8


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
        buckets = shards * _BUCKETS_PER_SHARD
        return [2 * self.max_rows // buckets] * buckets

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[pa.Table]:
        table = pa.concat_tables(self._totals(self.rows(stored)) for stored in shard.stored)
        homes = (table["hash"].to_numpy() >> np.uint64(8)) % np.uint64(len(buckets))
        return (table.filter(homes == bucket) for bucket in range(len(buckets)))

    def add(self, bucket: int, pieces: Iterator[pa.Table]) -> pa.Table:
        return self.best(self._totals(pa.concat_tables(pieces)), bucket)

    def finish(self, totals: list[pa.Table]) -> pa.Table:
        return self.best(pa.concat_tables(totals), self.max_rows)

    def _totals(self, rows: pa.Table) -> pa.Table:
        return grouped(rows, ["hash", *self.keys])


def grouped(table: pa.Table, keys: list[str]) -> pa.Table:
    """The other columns are added up, except ``example``, of which the lowest is kept."""
    others = [name for name in table.column_names if name not in keys]
    functions = [(name, "min" if name == "example" else "sum") for name in others]
    totals = table.group_by(keys, use_threads=False).aggregate(functions)
    return totals.select([*keys, *map("_".join, functions)]).rename_columns([*keys, *others])

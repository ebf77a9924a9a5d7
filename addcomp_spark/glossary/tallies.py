"""What the glossary's counters share: rows that reducers add up by their hash."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting.shards import Shard

# A bucket then has the rows of under two million tokens, which a reducer holds several times over.
_BUCKETS_PER_SHARD = 8


class Tally:
    """A counter for the scan. Rows with the same ``hash`` meet in one reducer."""

    # Whatever the size of the corpus, the driver keeps only so many rows: the highest in this column.
    max_rows: ClassVar[int] = sys.maxsize
    ranked_by: ClassVar[str] = "count"

    def rows(self, stored: StoredBlock) -> pa.Table:
        raise NotImplementedError

    def totals(self, rows: pa.Table) -> pa.Table:
        raise NotImplementedError

    def is_listed(self, totals: pa.Table) -> np.ndarray:
        """A mask of the rows that are kept whatever their rank."""
        return np.zeros(len(totals), bool)

    def buckets(self, shards: int, cores: int) -> list[int]:
        """Each is the number of rows that a reducer may keep, which is twice its even share."""
        buckets = shards * _BUCKETS_PER_SHARD
        return [2 * self.max_rows // buckets + 1] * buckets

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[pa.Table]:
        of_blocks = []
        for rows in map(self.rows, shard.stored):
            of_blocks.append(split(rows, (rows["hash"].to_numpy() >> 8) % len(buckets), len(buckets)))
        return map(pa.concat_tables, zip(*of_blocks, strict=True))

    def add(self, bucket: int, pieces: Iterator[pa.Table]) -> pa.Table:
        totals = self.totals(pa.concat_tables(pieces))
        is_kept = self.is_listed(totals)
        is_kept[np.argsort(totals[self.ranked_by].to_numpy())[-bucket:]] = True
        return totals.filter(is_kept)

    def finish(self, totals: list[pa.Table]) -> pa.Table:
        """Rows that tie at the limit are all left out, so that the buckets make no difference."""
        table = pa.concat_tables(totals)
        if len(table) <= self.max_rows:
            return table
        values = table[self.ranked_by].to_numpy()
        return table.filter((values > np.sort(values)[-self.max_rows - 1]) | self.is_listed(table))


def grouped(table: pa.Table, keys: list[str], **functions: str) -> pa.Table:
    """Each other column is added up, unless it is given another of Arrow's aggregate functions."""
    others = [name for name in table.column_names if name not in keys]
    aggregates = [(name, functions.get(name, "sum")) for name in others]
    totals = table.group_by(keys, use_threads=False).aggregate(aggregates)
    return totals.select([*keys, *map("_".join, aggregates)]).rename_columns([*keys, *others])


def is_among(values: pa.Array | pa.ChunkedArray | np.ndarray, wanted: Sequence | np.ndarray) -> np.ndarray:
    values = pa.array(values) if isinstance(values, np.ndarray) else values
    return pc.is_in(values, pa.array(wanted, values.type)).to_numpy(zero_copy_only=False)


def split(rows: pa.Table, homes: np.ndarray, buckets: int) -> list[pa.Table]:
    """A table for each bucket, of the rows that have it as their home."""
    homes = homes.astype(np.min_scalar_type(buckets))  # Narrow numbers sort in linear time.
    ends = np.cumsum(np.bincount(homes, minlength=buckets))
    return [rows.take(own) for own in np.split(np.argsort(homes, kind="stable"), ends[:-1])]

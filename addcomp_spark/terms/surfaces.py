"""The usual spelling of each term: its capitals, and what stands between its words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.shards import Shard, few_buckets
from addcomp_spark.terms.clauses import ClauseReader, Clauses

_TEXT = pa.large_string()
_SCHEMA = pa.schema([("row", pa.int32()), ("surface", _TEXT), ("inside", pa.int64()), ("all", pa.int64())])


@dataclass(frozen=True)
class SurfaceCounter:
    """Gives the commonest spelling inside a sentence, or failing that at the start of one."""

    reader: ClauseReader
    trie: Trie
    # What stands for a term that never occurs.
    terms: pa.Array

    def buckets(self, shards: int, cores: int) -> range:
        """Each has every so many rows."""
        return few_buckets(shards)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[pa.Table]:
        blocks = (self.reader.read(stored, with_text=True) for stored in shard.stored)
        table = _added([_added(list(self._spellings(clauses))) for clauses in blocks])
        homes = table["row"].to_numpy() % len(buckets)
        return (table.filter(homes == bucket) for bucket in buckets)

    def add(self, bucket: int, pieces: Iterator[pa.Table]) -> pa.Table:
        order = [
            ("row", "ascending"),
            ("inside", "descending"),
            ("all", "descending"),
            ("surface", "ascending"),
        ]
        table = _added(list(pieces)).sort_by(order)
        return table.take(np.unique(table["row"].to_numpy(), return_index=True)[1])

    def finish(self, totals: list[pa.Table]) -> pa.Array:
        usual = pa.concat_tables(totals)
        positions = pc.index_in(
            pa.array(np.arange(len(self.terms), dtype=np.int32)), usual["row"].combine_chunks()
        )
        return pc.coalesce(usual["surface"].combine_chunks().take(positions).cast(pa.string()), self.terms)

    def _spellings(self, clauses: Clauses) -> Iterator[pa.Table]:
        block = clauses.text
        assert block is not None
        gaps = pc.replace_substring_regex(block.gaps, r"[\s\pZ\x1c-\x1f\x85]+", " ")
        all_positions, all_rows = self.trie.match(clauses.ids, clauses.starts)
        lengths = self.trie.lengths[all_rows]
        for length in np.flatnonzero(np.bincount(lengths)):
            positions, rows = all_positions[lengths == length], all_rows[lengths == length]
            pieces = [block.spellings.take(block.spelling_ids[positions])]
            for later in range(1, length):
                pieces += (
                    gaps.take(block.gap_ids[positions + later]),
                    block.spellings.take(block.spelling_ids[positions + later]),
                )
            surfaces = pc.binary_join_element_wise(*pieces, pa.scalar("", _TEXT))
            is_inside = positions > clauses.sentence_starts[clauses.sentences[positions]]
            yield pa.table(
                [rows, surfaces, is_inside.astype(np.int64), np.ones(len(rows), np.int64)], schema=_SCHEMA
            )


def _added(tables: list[pa.Table]) -> pa.Table:
    groups = pa.concat_tables([_SCHEMA.empty_table(), *tables]).group_by(
        ["row", "surface"], use_threads=False
    )
    sums = groups.aggregate([("inside", "sum"), ("all", "sum")])
    return pa.table([sums[name] for name in ("row", "surface", "inside_sum", "all_sum")], schema=_SCHEMA)

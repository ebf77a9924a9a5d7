"""The usual spelling of each term: its capitals, and what stands between its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TextBlock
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
        # Most uses are spelt as the term is. They are counted without making their text.
        plain, tables = np.zeros((2, len(self.terms)), np.int64), []
        for stored in shard.stored:
            tables.append(_added(list(self._spellings(self.reader.read(stored, with_text=True), plain))))
        rows = np.flatnonzero(plain[1])
        table = _added([*tables, pa.table([rows, self.terms.take(rows), *plain[:, rows]], schema=_SCHEMA)])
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

    def _spellings(self, clauses: Clauses, plain: np.ndarray) -> Iterator[pa.Table]:
        """The uses that are not spelt as the term is. The others are added to the two rows of ``plain``."""
        block = clauses.text
        assert block is not None
        gaps = pc.replace_substring_regex(block.gaps, r"[\s\pZ\x1c-\x1f\x85]+", " ")
        positions, rows = self.trie.match(clauses.ids, clauses.starts)
        lengths = self.trie.lengths[rows]
        is_inside = positions > clauses.sentence_starts[clauses.sentences[positions]]
        is_plain = _is_plain(block, gaps, positions, lengths)
        plain[0] += np.bincount(rows[is_plain & is_inside], minlength=len(self.terms))
        plain[1] += np.bincount(rows[is_plain], minlength=len(self.terms))
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            uses = np.flatnonzero((lengths == length) & ~is_plain)
            surfaces = _written(block, gaps, positions[uses], length)
            counts = is_inside[uses].astype(np.int64), np.ones(len(uses), np.int64)
            yield pa.table([rows[uses], surfaces, *counts], schema=_SCHEMA)


def _is_plain(block: TextBlock, gaps: pa.Array, positions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Whether each run of tokens is written as its words are, with spaces between them."""
    words = block.words.take(block.word_of_spelling())
    is_word = np.asarray(pc.equal(block.spellings, words))[block.spelling_ids]
    is_space = np.asarray(pc.equal(gaps, " "))[block.gap_ids]
    others = np.cumsum(~(is_word & is_space), dtype=np.int32)
    return is_word[positions] & (others[positions + lengths - 1] == others[positions])


def _written(block: TextBlock, gaps: pa.Array, positions: np.ndarray, length: int) -> pa.Array:
    pieces = [block.spellings.take(block.spelling_ids[positions])]
    for later in range(1, length):
        pieces.append(gaps.take(block.gap_ids[positions + later]))
        pieces.append(block.spellings.take(block.spelling_ids[positions + later]))
    return pc.binary_join_element_wise(*pieces, pa.scalar("", _TEXT))


def _added(tables: list[pa.Table]) -> pa.Table:
    """Arrow groups numbers several times as fast as texts."""
    table = pa.concat_tables([_SCHEMA.empty_table(), *tables])
    surfaces = table["surface"].combine_chunks().dictionary_encode()
    groups = table.append_column("id", surfaces.indices).group_by(["row", "id"], use_threads=False)
    sums = groups.aggregate([("inside", "sum"), ("all", "sum")])
    columns = sums["row"], surfaces.dictionary.take(sums["id"]), sums["inside_sum"], sums["all_sum"]
    return pa.table(list(columns), schema=_SCHEMA)

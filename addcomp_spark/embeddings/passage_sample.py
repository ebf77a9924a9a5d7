"""A bounded sample of the corpus's passages. It depends on their words alone, and not on their blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.stemmed import PASSAGE_TOKENS, hashes_of, passage_bounds, ranges

SAMPLE_TOKENS = 4_000_000
_MAX_PASSAGES = 60_000
# From a corpus that is larger than the sample, the starts of many passages teach more than a few whole ones.
_MIN_CROPPED_TOKENS = 100


@dataclass(frozen=True)
class PassageSampler:
    """A counter. Its result has a list of words for each of the distinct passages with the lowest hashes."""

    corpus_tokens: int

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[list[pa.Table]]:
        yield list(map(self._sample, shard.blocks))

    def add(self, bucket: int, pieces: Iterator[list[pa.Table]]) -> pa.Array:
        table = pa.concat_tables(chain.from_iterable(pieces))
        _, rows = np.unique(table["hash"].to_numpy(), return_index=True)
        rows = rows[np.cumsum(pc.list_value_length(table["words"]).to_numpy()[rows]) <= SAMPLE_TOKENS]
        return table["words"].take(rows[:_MAX_PASSAGES]).combine_chunks()

    def finish(self, totals: list[pa.Array]) -> pa.Array:
        return totals[0]

    def _sample(self, block: TokenBlock) -> pa.Table:
        bounds = passage_bounds(block)
        of_words = hashes_of(block.words)
        positions = np.arange(len(block.tokens)) - np.repeat(bounds[:-1], np.diff(bounds))
        hashes = np.add.reduceat(of_words[block.tokens] * (2 * positions + 1).astype(np.uint64), bounds[:-1])
        share = SAMPLE_TOKENS / self.corpus_tokens
        cropped = max(_MIN_CROPPED_TOKENS, int(share * PASSAGE_TOKENS))
        kept = np.flatnonzero(hashes / 2.0**64 <= share * PASSAGE_TOKENS / _MIN_CROPPED_TOKENS)
        lengths = np.minimum(np.diff(bounds)[kept], cropped)
        words = block.words.take(block.tokens[ranges(bounds[kept], lengths)])
        lists = pa.LargeListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]), words)
        return pa.table({"hash": hashes[kept], "words": lists})

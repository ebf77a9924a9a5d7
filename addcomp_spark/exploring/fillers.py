"""The words and phrases that filled a pattern."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore

# The driver holds them all. Each block may have its share, or a few thousand if that is more.
MAX_FILLERS, _MIN_SHARE = 5_000_000, 5000
_SCHEMA = pa.schema({"text": pa.string(), "count": pa.int64()})


def find_fillers(run: PathLike, pattern: str, *, where: Where = None, spark: Session = None) -> pa.Table:
    """Each ``text`` that matches a pattern such as `give * up`, with its ``count``, the commonest first."""
    corpus = Subcorpus.of(RunStore.open(run, spark), where)
    return fillers_in(corpus, Pattern.parse(corpus.store, pattern))


def fillers_in(corpus: Subcorpus, pattern: Pattern) -> pa.Table:
    found = corpus.scan(partial(_count_block, pattern, MAX_FILLERS / corpus.tokens), pattern)
    table = pa.concat_tables([_SCHEMA.empty_table(), *found])
    sums = table.group_by("text", use_threads=False).aggregate([("count", "sum")])
    table = pa.table([sums["text"], sums["count_sum"]], schema=_SCHEMA)
    return table.sort_by([("count", "descending"), ("text", "ascending")])


def _count_block(pattern: Pattern, max_per_token: float, excerpt: Excerpt) -> pa.Table:
    block = excerpt.read()
    _, starts, stops = pattern.find(block)
    offsets = np.concatenate([[0], np.cumsum(stops - starts)])
    positions = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)
    words = pa.LargeListArray.from_arrays(offsets, block.words.take(block.tokens[positions]))
    counted = pc.binary_join(words, pa.scalar(" ", block.words.type)).value_counts()
    if len(counted) > max(_MIN_SHARE, max_per_token * excerpt.part.block.tokens):
        raise InputError(f"{pattern.text!r} matches too many different phrases to list. Narrow it.")
    return pa.table([counted.field("values"), counted.field("counts")], schema=_SCHEMA)

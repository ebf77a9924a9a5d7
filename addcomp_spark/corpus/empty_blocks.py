"""No stored block is without tokens. The records of such a block join a neighbour, and keep their rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.corpus.fields import concatenated
from addcomp_spark.corpus.writing import Written, describe
from addcomp_spark.engine.placement import COUNTING, choose_engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.storage.attempts import TaskFolder


def without_empty_blocks(written: Sequence[Written], folder: TaskFolder, spark: SparkEngine) -> list[Written]:
    """In the corpus's order. At least one block has tokens."""
    groups: list[list[Written]] = [[]]
    for block in sorted(written, key=lambda block: block.position):
        if block.tokens and any(other.tokens for other in groups[-1]):
            groups.append([])
        if block.sources:
            groups[-1].append(block)
    blocks = [group[0] for group in groups if len(group) == 1]
    if several := [group for group in groups if len(group) > 1]:
        engine = choose_engine(spark, COUNTING, sum(block.tokens for group in several for block in group))
        blocks += engine.map(several, partial(_join, folder))
    return sorted(blocks, key=lambda block: block.position)


def _join(folder: TaskFolder, group: list[Written]) -> Written:
    """One of the group has tokens."""
    stored = [StoredBlock(folder.file(block.file_name), block.tokens) for block in group]
    records, fields, _ = zip(*(block.read_records() for block in stored), strict=True)
    index = next(index for index, block in enumerate(group) if block.tokens)
    block = stored[index].read_text()
    block = replace(
        block,
        records=pa.concat_tables(records),
        fields=concatenated(fields),
        record_ids=block.record_ids + sum(map(len, records[:index])),
    )
    block.write(file := folder.new_file())
    return describe(block, group[index].position, file.name)

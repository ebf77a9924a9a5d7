"""Which way round an unordered phrase is usually written."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stream import Share, share_out, to_stream
from addcomp_spark.counting.tables import Targets
from addcomp_spark.counting.tally import find_bigrams
from addcomp_spark.engine.jobs import map_tasks, parallelism
from addcomp_spark.engine.session import get_session

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def usual_order(counts: Counts, phrases: Targets, spark: SparkSession | None) -> Targets:
    """The phrases, with s and t swapped wherever "t s" is the more frequent."""
    spark, lexicon = get_session(spark), counts.lexicon

    def count_forward(share: Share) -> np.ndarray:
        found = (find_bigrams(phrases, True, to_stream(block, lexicon, gap=1))[1] for block in share.read())
        return np.bincount(np.concatenate(list(found)), minlength=len(phrases))

    shares = share_out(stored_blocks(counts.store), parallelism(spark))
    is_forward = 2 * np.sum(map_tasks(spark, shares, count_forward), axis=0) >= phrases.counts
    s, t = np.where(is_forward, [phrases.s, phrases.t], [phrases.t, phrases.s])
    return replace(phrases, s=s, t=t)

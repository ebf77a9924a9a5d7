"""The stored counts with words in place of ids."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def counts_by_word(counts: DataFrame, targets: DataFrame, lexicon: DataFrame) -> DataFrame:
    """The columns kind, s, t, context, label and count, from a run's three tables.

    The small tables are broadcast, so the counts are not shuffled.
    """
    target_words = targets.select("kind", F.col("id").alias("target"), "s", "t")
    context_words = lexicon.select(F.col("id").alias("context"), "word")
    with_targets = counts.join(F.broadcast(target_words), ["kind", "target"], "inner")
    with_contexts = with_targets.join(F.broadcast(context_words), "context", "inner")
    return with_contexts.select("kind", "s", "t", F.col("word").alias("context"), "label", "count")

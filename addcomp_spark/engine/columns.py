"""A Python function as a function of DataFrame columns, on classic Spark and on Spark Connect."""

from collections.abc import Callable
from typing import Any

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import DataType

from addcomp_spark.engine.connect_client import Broadcast
from addcomp_spark.engine.session import uses_connect
from addcomp_spark.engine.workers import prepare_workers


def column_function(
    spark: SparkSession, function: Callable[[Any], Any], returns: DataType
) -> Callable[[Column], Column]:
    """``function`` gets each row's value, or None, and returns plain Python values.

    It may hold a large value, such as a model, which each executor then fetches once.
    """
    prepare_workers(spark)
    if uses_connect(spark):
        shared = Broadcast(spark, function)
        return F.udf(lambda value: shared.value(value), returns, useArrow=False)
    # A classic session broadcasts a large function by itself. Arrow would need pandas on the workers.
    return F.udf(lambda value: function(value), returns, useArrow=False)

"""A Python function as a function of DataFrame columns, on classic Spark and on Spark Connect."""

from collections.abc import Callable
from typing import Any

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import DataType

from addcomp_spark.engine.workers import prepare_workers


def column_function(
    spark: SparkSession, function: Callable[[Any], Any], returns: DataType
) -> Callable[[Column], Column]:
    """``function`` gets each row's value, or None, and returns plain Python values.

    It may hold a large value, such as a model, which each executor then fetches once.
    """
    prepare_workers(spark)
    # Spark's Arrow UDFs would need pandas on the workers.
    return F.udf(lambda value: function(value), returns, useArrow=False)

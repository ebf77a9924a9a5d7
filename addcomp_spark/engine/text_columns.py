"""Adding a column to a DataFrame, from a function of each row's text."""

from collections.abc import Callable
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, IntegerType, StringType, StructType

from addcomp_spark.engine.columns import column_function
from addcomp_spark.errors import InputError

STRINGS = ArrayType(StringType(), containsNull=False)
_SPAN = (
    StructType()
    .add("term", StringType(), False)
    .add("start", IntegerType(), False)
    .add("end", IntegerType(), False)
)
SPANS = ArrayType(_SPAN, containsNull=False)


def with_column_from_text(
    frame: DataFrame, text: str | Column, output: str, function: Callable[[str], Any], returns: DataType
) -> DataFrame:
    """A null text gives null."""
    column = _text_column(frame, text)
    if output.lower() in map(str.lower, frame.columns):
        raise InputError(f"The DataFrame has a column {output!r} already. Name another with output=.")
    apply = column_function(
        frame.sparkSession, lambda text: None if text is None else function(text), returns
    )
    return frame.withColumn(output, apply(column))


def _text_column(frame: DataFrame, text: str | Column) -> Column:
    """A string as it is, or an array of words joined into one."""
    if isinstance(text, str) and text not in frame.columns:
        raise InputError(f"The DataFrame has no column {text!r}. It has: {', '.join(frame.columns)}.")
    column = F.col(f"`{text.replace('`', '``')}`") if isinstance(text, str) else text
    kind = frame.select(column).schema[0].dataType
    if isinstance(kind, ArrayType) and isinstance(kind.elementType, StringType):
        return F.array_join(column, " ")
    if not isinstance(kind, StringType):
        raise InputError(f"The column holds {kind.simpleString()}. Name one of strings or of arrays of them.")
    return column

"""Composing on Spark: a vector for each row of a DataFrame."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, FloatType, StringType

from addcomp_spark.engine.session import get_session
from addcomp_spark.engine.workers import prepare_workers
from addcomp_spark.errors import InputError
from addcomp_spark.model.composing import WordVectors, compose
from addcomp_spark.model.vocabulary import Vocabulary


def with_vectors(
    frame: DataFrame, text: str | Column, output: str, vocabulary: Vocabulary, vectors: WordVectors
) -> DataFrame:
    column, spark = _text_column(frame, text), get_session(frame.sparkSession)
    if output.lower() in map(str.lower, frame.columns):
        raise InputError(f"The DataFrame has a column {output!r} already. Name another with output=.")
    prepare_workers(spark)
    # A broadcast is pickled plainly, which a function may not survive, so that travels with the UDF.
    shared, normalize = spark.sparkContext.broadcast((vocabulary.ids, vectors)), vocabulary.normalize

    def vector(phrase: str | None) -> list[float] | None:
        ids, words = shared.value
        term = Vocabulary(ids, normalize).find(phrase or "")
        return None if term is None else compose(words, [term])[0].tolist()

    # Spark's Arrow UDFs would need pandas on the workers.
    composed = F.udf(vector, ArrayType(FloatType(), containsNull=False), useArrow=False)
    return frame.withColumn(output, composed(column))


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

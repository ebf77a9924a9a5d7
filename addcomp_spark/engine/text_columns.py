"""Adding a column of vectors, segments or spans to a DataFrame of text."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, FloatType, IntegerType, StringType, StructType

from addcomp_spark.engine.columns import column_function
from addcomp_spark.errors import InputError
from addcomp_spark.model.model import Model
from addcomp_spark.model.segmenter import Segmenter

Texts = list[str | None]

_SPAN = StructType().add("term", StringType(), False).add("start", IntegerType(), False).add("end", IntegerType(), False)
_ARROW_SPAN = pa.struct([("term", pa.string(), False), ("start", pa.int32(), False), ("end", pa.int32(), False)])


def _vectors(model: Model, texts: Texts, composed: bool = False) -> pa.Array:
    vectors = model.encode_or_zeros([text or "" for text in texts], composed=composed)
    has_vector = vectors.any(axis=1)
    offsets = np.append(0, np.cumsum(has_vector) * model.dim).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, vectors[has_vector].ravel(), mask=pa.array(~has_vector))


def _segments(segmenter: Segmenter, texts: Texts) -> pa.Array:
    return pa.array([None if text is None else segmenter.segment(text) for text in texts], pa.list_(pa.string()))


def _spans(segmenter: Segmenter, texts: Texts) -> pa.Array:
    return pa.array([None if text is None else segmenter.spans(text) for text in texts], pa.list_(_ARROW_SPAN))


# How each kind of column is computed, and the type of its arrays' elements.
_KINDS: dict[str, tuple[Callable[..., pa.Array], DataType]] = {
    "vectors": (_vectors, FloatType()),
    "segments": (_segments, StringType()),
    "spans": (_spans, _SPAN),
}


def with_column_from_text(
    frame: DataFrame, text: str | Column, output: str, model: Model | Segmenter, kind: str, **options: Any
) -> DataFrame:
    """A null text gives null."""
    column = text_column(frame, text)
    if output.lower() in map(str.lower, frame.columns):
        raise InputError(f"The DataFrame has a column {output!r} already. Name another for the output.")
    function, element = _KINDS[kind]
    returns = ArrayType(element, containsNull=False)
    apply = column_function(frame.sparkSession, model, partial(function, **options), returns)
    return frame.withColumn(output, apply(column))


def text_column(frame: DataFrame, text: str | Column) -> Column:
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

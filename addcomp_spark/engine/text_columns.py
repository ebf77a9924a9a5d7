"""Adding a column of vectors, segments or spans to a DataFrame of text. Spark is imported only on use."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

    from addcomp_spark.model.model import Model
    from addcomp_spark.model.segmenter import Segmenter

Texts = list[str | None]


def _list_of(element: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", element, nullable=False))


_VECTORS, _SEGMENTS = _list_of(pa.float32()), _list_of(pa.string())
_SPANS = _list_of(
    pa.struct([("term", pa.string(), False), ("start", pa.int32(), False), ("end", pa.int32(), False)])
)


def _vectors(model: Model, texts: Texts, composed: bool = False) -> pa.Array:
    vectors = model.encode_or_zeros([text or "" for text in texts], composed=composed)
    has_vector = vectors.any(axis=1)
    offsets = np.append(0, np.cumsum(has_vector) * model.dim).astype(np.int32)
    return pa.ListArray.from_arrays(
        offsets, vectors[has_vector].ravel(), _VECTORS, mask=pa.array(~has_vector)
    )


def _segments(segmenter: Segmenter, texts: Texts) -> pa.Array:
    return pa.array([None if text is None else segmenter.segment(text) for text in texts], _SEGMENTS)


def _spans(segmenter: Segmenter, texts: Texts) -> pa.Array:
    return pa.array([None if text is None else segmenter.spans(text) for text in texts], _SPANS)


_KINDS: dict[str, tuple[Callable[..., pa.Array], pa.DataType]] = {
    "vectors": (_vectors, _VECTORS),
    "segments": (_segments, _SEGMENTS),
    "spans": (_spans, _SPANS),
}


def with_column_from_text(
    frame: DataFrame, text: str | Column, output: str, model: Model | Segmenter, kind: str, **options: Any
) -> DataFrame:
    """A null text gives null."""
    from addcomp_spark.engine.columns import column_function, has_column, text_column

    column = text_column(frame, text)
    if has_column(frame, output):
        raise InputError(f"The DataFrame has a column {output!r} already. Name another for the output.")
    function, returns = _KINDS[kind]
    apply = column_function(frame.sparkSession, model, partial(function, **options), returns)
    return frame.withColumn(output, apply(column))

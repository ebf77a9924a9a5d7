"""A function of a model and a batch of values, as a function of columns, on classic Spark and on Connect."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ArrayType, StringType

from addcomp_spark.engine.connect_client import Broadcast
from addcomp_spark.engine.session import uses_connect
from addcomp_spark.engine.workers import prepare_workers
from addcomp_spark.errors import InputError

T = TypeVar("T")

# Before this version of Spark, batches would need pandas on the workers.
_ARROW_UDF_VERSION = (4, 1)
_MAX_WARM_MODELS = 3

# On the driver: by context and by model, a key and the broadcast.
_sent: WeakKeyDictionary[Any, WeakKeyDictionary[Any, tuple[str, Any]]] = WeakKeyDictionary()
# In a worker: the models by key, the least recently used first.
_warm: dict[str, Any] = {}


def column_function(
    spark: SparkSession, model: T, function: Callable[[T, list[Any]], pa.Array], returns: pa.DataType
) -> Callable[[Column | str], Column]:
    """The model is sent once for all calls, and each worker keeps it, with its caches, between tasks."""
    prepare_workers(spark)
    key, broadcast = _send(spark, model)

    def of_batch(values: pa.Array) -> pa.Array:
        return function(_receive(key, broadcast), values.to_pylist())

    def of_row(value: Any) -> Any:
        return function(_receive(key, broadcast), [value])[0].as_py()

    server_version = tuple(map(int, spark.version.split(".")[:2]))
    if server_version >= _ARROW_UDF_VERSION and hasattr(F, "arrow_udf"):
        return F.arrow_udf(of_batch, from_arrow_type(returns))  # type: ignore[call-overload]
    return F.udf(of_row, from_arrow_type(returns), useArrow=False)


def named_column(name: str) -> Column:
    """A dot in the name is no path into a struct."""
    return F.col(f"`{name.replace('`', '``')}`")


def has_column(frame: DataFrame, name: str) -> bool:
    """As Spark finds it: in any case, unless the session says otherwise."""
    if str(frame.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true":
        return name in frame.columns
    return name.lower() in map(str.lower, frame.columns)


def text_column(frame: DataFrame, text: str | Column) -> Column:
    """A string as it is, or an array of words joined into one."""
    if isinstance(text, str) and not has_column(frame, text):
        raise InputError(f"The DataFrame has no column {text!r}. It has: {', '.join(frame.columns)}.")
    column = named_column(text) if isinstance(text, str) else text
    kind = frame.select(column).schema[0].dataType
    if not isinstance(kind.elementType if isinstance(kind, ArrayType) else kind, StringType):
        raise InputError(f"The column holds {kind.simpleString()}. Name one of strings or of arrays of them.")
    return F.array_join(column, " ") if isinstance(kind, ArrayType) else column


def _send(spark: SparkSession, model: Any) -> tuple[str, Any]:
    is_connect = uses_connect(spark)
    sent = _sent.setdefault(spark if is_connect else spark.sparkContext, WeakKeyDictionary())
    if model not in sent:
        sent[model] = (
            uuid4().hex,
            Broadcast(spark, model) if is_connect else spark.sparkContext.broadcast(model),
        )
    return sent[model]


def _receive(key: str, broadcast: Any) -> Any:
    _warm[key] = _warm.pop(key) if key in _warm else broadcast.value
    if len(_warm) > _MAX_WARM_MODELS:
        del _warm[next(iter(_warm))]
    return _warm[key]

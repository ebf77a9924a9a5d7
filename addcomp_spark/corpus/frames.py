"""A DataFrame as a corpus. Spark writes its text and fields as Parquet, which is read like any file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from addcomp_spark.corpus.fields import MAX_VALUE_CHARACTERS
from addcomp_spark.corpus.formats.columns import choose_columns, find_column
from addcomp_spark.corpus.formats.records import SAMPLE_RECORDS, Records
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.sources import blaming
from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.types import DataType

_SCALARS = {"boolean", "byte", "short", "integer", "long", "float", "double", "decimal", "date", "timestamp"}


def records_of(frame: DataFrame, options: CorpusOptions) -> tuple[DataFrame, tuple[str, ...]]:
    """The columns of text and of scalars, with none nested, and the names of those of text.

    The text is strings or arrays of them, and is chosen as in a Parquet file.
    """
    from pyspark.sql import functions as F

    from addcomp_spark.engine.columns import named_column

    if options.format not in (AUTO, "text", "tokens"):
        raise InputError(f"A DataFrame's format is auto, text or tokens, not {options.format!r}.")
    if options.lemmas:
        raise InputError("A DataFrame has no lemmas. Select its lemma column, or pass lemmatize='en'.")
    paths = {".".join(path): (path, kind) for path, kind in _leaves(frame.schema)}
    textual = [name for name, (_, kind) in paths.items() if kind.typeName() == "string"]
    with blaming("The DataFrame"):
        is_nested = any(len(path) > 1 for path, _ in paths.values())
        if is_nested and not options.text_column and not find_column(textual, None):
            sample = [row.asDict(recursive=True) for row in frame.take(SAMPLE_RECORDS)]
            texts = Records.for_sample(sample, list(paths), textual, options).columns
        else:
            texts = choose_columns(list(paths), textual, options)
    columns = [
        _inside(named_column(outer), frame.schema[outer].dataType, inner).alias(name)
        for name, ((outer, *inner), _) in paths.items()
    ]
    flat = frame.select(columns)
    kept = []
    for field in flat.schema:
        column, kind = named_column(field.name), field.dataType.typeName()
        if field.name in texts or kind.removesuffix("_ntz") in _SCALARS:
            kept.append(column)
        elif kind == "string":
            kept.append(F.substring(column, 1, MAX_VALUE_CHARACTERS).alias(field.name))
    return flat.select(kept), texts


def _leaves(kind: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], DataType]]:
    """The names that lead through structs and arrays to each plain value, and its type."""
    if kind.typeName() == "struct":
        for field in kind:
            yield from _leaves(field.dataType, (*path, field.name))
    elif kind.typeName() == "array":
        yield from _leaves(kind.elementType, path)
    else:
        yield path, kind


def _inside(column: Column, kind: Any, path: list[str]) -> Column:
    from pyspark.sql import functions as F

    if not path:
        return column
    if kind.typeName() == "array":
        return F.transform(column, lambda item: _inside(item, kind.elementType, path))
    return _inside(column.getField(path[0]), kind[path[0]].dataType, path[1:])


def fingerprint(records: DataFrame) -> str:
    """The same for the same rows, in any order and any partitions."""
    from pyspark.sql import functions as F

    rows, total = records.agg(F.count("*"), F.sum(F.xxhash64("*").cast("decimal(38,0)"))).collect()[0]
    if not rows:
        raise InputError("The corpus is empty: the DataFrame has no rows. Check its filters.")
    types = ", ".join(kind for _, kind in records.dtypes)
    return f"{rows:,} rows of {types} with checksum {int(total) % 2**64:016x}"


def write_parquet(records: DataFrame, folder: Location) -> None:
    # Small row groups without dictionaries can be shared evenly among tasks, since their size shows.
    options = {"parquet.block.size": str(8 << 20), "parquet.enable.dictionary": "false"}
    records.write.options(**options).parquet(folder.uri, compression="snappy")

"""A DataFrame as a corpus. Spark writes its text column as Parquet, which is read like any other file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from addcomp_spark.corpus.formats.columns import choose_column, find_column
from addcomp_spark.corpus.formats.records import SAMPLE_RECORDS, Records
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.sources import blaming
from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.types import DataType


def text_of(frame: DataFrame, options: CorpusOptions) -> DataFrame:
    """One column, ``text``: strings, or arrays of them. It is chosen as in a Parquet file."""
    from pyspark.sql import functions as F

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
            name = Records.for_sample(sample, list(paths), textual, options).column
        else:
            name = choose_column(list(paths), textual, options.text_column)
    outer, *inner = paths[name][0]
    column = F.col(f"`{outer.replace('`', '``')}`")
    return frame.select(_inside(column, frame.schema[outer].dataType, inner).alias("text"))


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


def fingerprint(text: DataFrame) -> str:
    """The same for the same rows, in any order and any partitions."""
    from pyspark.sql import functions as F

    rows, total = text.agg(F.count("*"), F.sum(F.xxhash64("text").cast("decimal(38,0)"))).collect()[0]
    if not rows:
        raise InputError("The corpus is empty: the DataFrame has no rows. Check its filters.")
    return f"{rows:,} rows of {text.dtypes[0][1]} with checksum {int(total) % 2**64:016x}"


def write_parquet(text: DataFrame, folder: Location) -> None:
    # Small row groups without dictionaries can be shared evenly among tasks, since their size shows.
    options = {"parquet.block.size": str(8 << 20), "parquet.enable.dictionary": "false"}
    text.write.options(**options).parquet(folder.uri, compression="snappy")

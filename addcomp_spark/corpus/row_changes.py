"""Telling the new rows of a DataFrame from those that a run has read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

_HASH, _GAIN, _COPY = "_addcomp_hash", "_addcomp_gain", "_addcomp_copy"


def write_hashes(records: DataFrame, folder: Location) -> None:
    """How often each row occurs, by its hash. From these an update tells which rows are new."""
    records.select(_hash()).groupBy(_HASH).count().write.parquet(folder.uri)


class RowChanges:
    """How a DataFrame differs from an earlier one, by the hashes of both."""

    def __init__(self, records: DataFrame, hashes: Location, earlier: Sequence[Location]) -> None:
        from pyspark.sql import functions as F

        read = records.sparkSession.read.parquet
        before = read(*(file.literal_uri for file in earlier)).withColumnRenamed("count", "before")
        both = read(hashes.literal_uri).join(before, _HASH, "full").fillna(0, ["count", "before"])
        gain = F.col("count") - F.col("before")
        totals = (F.least("count", "before"), F.greatest(gain, F.lit(0)), F.greatest(-gain, F.lit(0)))
        self.kept, self.added, self.lost = both.agg(*map(F.sum, totals)).collect()[0]
        self._records, self._gains = records, both.filter(gain > 0).select(_HASH, gain.alias(_GAIN))

    def added_rows(self) -> DataFrame:
        from pyspark.sql import Window
        from pyspark.sql import functions as F

        grown = self._records.select("*", _hash()).join(self._gains, _HASH, "inner")
        numbered = grown.withColumn(_COPY, F.row_number().over(Window.partitionBy(_HASH).orderBy(_GAIN)))
        return numbered.filter(F.col(_COPY) <= F.col(_GAIN)).drop(_HASH, _GAIN, _COPY)


def _hash() -> Column:
    from pyspark.sql import functions as F

    return F.xxhash64(F.to_json(F.struct("*"))).alias(_HASH)

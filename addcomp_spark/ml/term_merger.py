"""A Transformer that merges terms, for CountVectorizer and LDA."""

from __future__ import annotations

import json

from pyspark.ml import Transformer
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import addcomp_spark
from addcomp_spark.engine.columns import named_column
from addcomp_spark.engine.text_columns import with_column_from_text
from addcomp_spark.errors import InputError
from addcomp_spark.ml.params import ColumnParams
from addcomp_spark.ml.saving import SavedWithData
from addcomp_spark.model.model import Model
from addcomp_spark.model.segmenter import Segmenter
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.text.rules import Rules


class TermMerger(Transformer, ColumnParams, SavedWithData):
    """Turns text or token arrays into arrays of words, in which each term is one string.

    ``terms`` is a ``Segmenter``, a loaded model, or the path of a run or of an exported model.
    """

    def __init__(
        self,
        terms: Segmenter | Model | PathLike | None = None,
        *,
        inputCol: str | None = None,
        outputCol: str | None = None,
    ) -> None:
        super().__init__()
        self.setParams(inputCol=inputCol, outputCol=outputCol)
        if isinstance(terms, Model):
            terms = terms.segmenter
        elif terms is not None and not isinstance(terms, Segmenter):
            terms = addcomp_spark.open_segmenter(terms)
        self._segmenter = terms

    @property
    def segmenter(self) -> Segmenter:
        if self._segmenter is None:
            raise InputError("This TermMerger has no terms. Give it the path of a run or of a model.")
        return self._segmenter

    def _transform(self, dataset: DataFrame) -> DataFrame:
        output = self.getOutputCol()
        merged = self.segmenter.with_segments(dataset, self.getInputCol(), output)
        # CountVectorizer fails on null.
        return merged.withColumn(output, F.coalesce(named_column(output), F.array().cast("array<string>")))

    def _to_bytes(self) -> bytes:
        rules, gains, written = self.segmenter.rules, self.segmenter.gains, self.segmenter.written
        return json.dumps({"rules": rules.to_json(), "gains": dict(gains), "written": written}).encode()

    def _restore(self, data: bytes, path: str) -> None:
        saved = json.loads(data)
        rules = Rules.from_json(saved["rules"])
        self._segmenter = Segmenter(rules, saved["gains"], with_column_from_text, saved["written"])

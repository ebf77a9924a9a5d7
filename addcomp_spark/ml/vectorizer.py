"""The fitted stage, which gives each text an ML vector."""

from __future__ import annotations

import io
import os

import numpy as np
import pyarrow as pa
import pyspark.ml
from pyspark.ml.functions import array_to_vector
from pyspark.ml.linalg import Vector
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from addcomp_spark.engine.columns import column_function, named_column
from addcomp_spark.errors import InputError
from addcomp_spark.loading import load_model, standalone_model
from addcomp_spark.ml.params import VectorizerParams
from addcomp_spark.ml.saving import SavedWithData
from addcomp_spark.ml.term_merger import TermMerger
from addcomp_spark.model.file import read_model, write_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.neighbours import require_terms


class AddCompModel(pyspark.ml.Model, VectorizerParams, SavedWithData):
    """``AddComp.fit`` returns one. ``model`` is a loaded model, or the path of its file or its run."""

    def __init__(
        self,
        model: Model | str | os.PathLike[str] | None = None,
        *,
        inputCol: str | None = None,
        outputCol: str | None = None,
        termsCol: str | None = None,
    ) -> None:
        super().__init__()
        self.setParams(inputCol=inputCol, outputCol=outputCol, termsCol=termsCol)
        self._model = model if model is None or isinstance(model, Model) else load_model(model)
        if self._model is not None:  # Spark's reader makes the stage first, and fills it afterwards.
            require_terms(self._model.data)

    @property
    def model(self) -> Model:
        if self._model is None:
            raise InputError("This AddCompModel is empty. Give it a model or a run, or fit an AddComp.")
        return self._model

    def getVectorSize(self) -> int:
        return self.model.dim

    def findSynonymsArray(self, word: str | Vector, num: int) -> list[tuple[str, float]]:
        """The words and terms nearest to a text or a vector, with their cosines."""
        query = word.toArray() if isinstance(word, Vector) else word
        return [(row["text"], row["cosine"]) for row in self.model.similar(query, num)]

    def findSynonyms(self, word: str | Vector, num: int) -> DataFrame:
        """The same, as the columns ``word`` and ``similarity``."""
        rows = self.findSynonymsArray(word, num)
        return SparkSession.active().createDataFrame(rows, "word string, similarity double")

    def getVectors(self) -> DataFrame:
        """The columns ``word`` and ``vector``, for every word and term."""
        spark = SparkSession.active()
        word = column_function(spark, self.model, _entries, pa.string())("id")
        vector = column_function(spark, self.model, _entry_vectors, pa.list_(pa.float32()))("id")
        rows = spark.range(len(self.model.data.entries))
        return rows.select(word.alias("word"), array_to_vector(vector).alias("vector"))

    def _transform(self, dataset: DataFrame) -> DataFrame:
        text, output, dim = self.getInputCol(), self.getOutputCol(), self.model.dim
        if self.isSet(self.termsCol):
            merger = TermMerger(self.model, inputCol=text, outputCol=self.getTermsCol())
            dataset = merger.transform(dataset)
        zeros = F.array_repeat(F.lit(0).cast("float"), dim)
        vector = array_to_vector(F.coalesce(named_column(output), zeros))
        # VectorAssembler reads the size.
        with_size = vector.alias(output, metadata={"ml_attr": {"num_attrs": dim}})
        return self.model.with_vectors(dataset, text, output).withColumn(output, with_size)

    def _to_bytes(self) -> bytes:
        stream = io.BytesIO()
        write_model(stream, self.model.data)
        return stream.getvalue()

    def _restore(self, data: bytes, path: str) -> None:
        self._model = standalone_model(read_model(io.BytesIO(data), path))


def _entries(model: Model, rows: list[int]) -> pa.Array:
    return pa.array([model.data.entries[row] for row in rows], pa.string())


def _entry_vectors(model: Model, rows: list[int]) -> pa.Array:
    return pa.array(list(model.data.vectors[np.array(rows, int)]), pa.list_(pa.float32()))

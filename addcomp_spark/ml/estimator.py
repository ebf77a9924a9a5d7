"""The Estimator, which stands where MLlib's Word2Vec does."""

from __future__ import annotations

import tempfile
from typing import Any, Self
from uuid import uuid4

from pyspark.ml import Estimator
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasMaxIter, HasSeed
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame

import addcomp_spark
from addcomp_spark.counting.kinds import DEFAULT_WINDOW
from addcomp_spark.embeddings.recipes import BLENDED, DEFAULT_DIM, OPTIONS
from addcomp_spark.engine.columns import named_column, text_column
from addcomp_spark.errors import require_at_least
from addcomp_spark.loading import standalone_model
from addcomp_spark.ml.params import VectorizerParams
from addcomp_spark.ml.vectorizer import AddCompModel
from addcomp_spark.storage.locate import locate


def _param(name: str, doc: str, converter: Any = TypeConverters.toInt) -> Param[Any]:
    return Param(Params._dummy(), name, doc, converter)


class AddComp(
    Estimator[AddCompModel],
    VectorizerParams,
    HasMaxIter,
    HasSeed,
    DefaultParamsReadable,
    DefaultParamsWritable,
):
    """Finds the terms of a column of text or of token arrays, and trains vectors for its words and terms."""

    vectorSize = _param("vectorSize", "the number of dimensions")
    minCount = _param("minCount", "the minimum count of a trained word; by default it grows with the corpus")
    windowSize = _param("windowSize", "the number of context tokens on each side")
    language = _param("language", "the language of the text, such as en", TypeConverters.toString)
    workDir = _param(
        "workDir", "a folder for temporary files that all workers reach", TypeConverters.toString
    )

    def __init__(
        self,
        *,
        inputCol: str | None = None,
        outputCol: str | None = None,
        termsCol: str | None = None,
        vectorSize: int | None = None,
        minCount: int | None = None,
        windowSize: int | None = None,
        maxIter: int | None = None,
        seed: int | None = None,
        language: str | None = None,
        workDir: str | None = None,
    ) -> None:
        super().__init__()
        self._setDefault(vectorSize=DEFAULT_DIM, windowSize=DEFAULT_WINDOW, minCount=None, language=None)
        self._setDefault(maxIter=OPTIONS[BLENDED]["epochs"], seed=0, workDir=None)
        self.setParams(inputCol=inputCol, outputCol=outputCol, termsCol=termsCol, workDir=workDir)
        self.setParams(vectorSize=vectorSize, minCount=minCount, windowSize=windowSize, language=language)
        self.setParams(maxIter=maxIter, seed=seed)

    def setVectorSize(self, value: int) -> Self:
        return self._set(vectorSize=value)

    def getVectorSize(self) -> int:
        return self.getOrDefault(self.vectorSize)

    def setMinCount(self, value: int) -> Self:
        return self._set(minCount=value)

    def getMinCount(self) -> int | None:
        return self.getOrDefault(self.minCount)

    def setWindowSize(self, value: int) -> Self:
        return self._set(windowSize=value)

    def getWindowSize(self) -> int:
        return self.getOrDefault(self.windowSize)

    def setMaxIter(self, value: int) -> Self:
        return self._set(maxIter=value)

    def setSeed(self, value: int) -> Self:
        return self._set(seed=value)

    def _fit(self, dataset: DataFrame) -> AddCompModel:
        """Each fit has a run of its own, which is deleted. The model holds all that it needs."""
        require_at_least("vectorSize", self.getVectorSize(), 1)
        spark = dataset.sparkSession
        name, min_count = self.getInputCol(), self.getMinCount()
        with_text = dataset.where(text_column(dataset, name).rlike(r"\S"))
        text = with_text.select(named_column(name).alias("text"))
        counting: dict[str, Any] = {
            "min_count": 1 if min_count == 0 else min_count,  # Word2Vec takes 0 for all words.
            "window": self.getWindowSize(),
            "kinds": "word",
        }
        if language := self.getOrDefault(self.language):
            counting["language"] = language
        training: dict[str, Any] = {
            "dim": self.getVectorSize(),
            "epochs": self.getMaxIter(),
            "seed": self.getSeed() % 2**64,
        }
        run = (
            locate(self.getOrDefault(self.workDir) or tempfile.gettempdir(), spark) / f"addcomp-{uuid4().hex}"
        )
        try:
            addcomp_spark.count_corpus(text, run, spark=spark, **counting)
            addcomp_spark.embed(run, spark=spark, **training)
            data = addcomp_spark.open_embedding(run, spark=spark).data
        finally:
            run.delete()
        return self._copyValues(AddCompModel(standalone_model(data)))

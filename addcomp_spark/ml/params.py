"""The Params that the stages share. Their names follow ``pyspark.ml``, and Word2Vec's where it has one."""

from typing import Any, Self

from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol


class ColumnParams(HasInputCol, HasOutputCol):
    def setParams(self, **values: Any) -> Self:
        """None leaves a Param as it is."""
        return self._set(**{name: value for name, value in values.items() if value is not None})

    def setInputCol(self, value: str) -> Self:
        return self._set(inputCol=value)

    def setOutputCol(self, value: str) -> Self:
        return self._set(outputCol=value)


class VectorizerParams(ColumnParams):
    termsCol: Param[str] = Param(
        Params._dummy(),
        "termsCol",
        "a second output column, of words and merged terms",
        TypeConverters.toString,
    )

    def setTermsCol(self, value: str) -> Self:
        return self._set(termsCol=value)

    def getTermsCol(self) -> str:
        return self.getOrDefault(self.termsCol)

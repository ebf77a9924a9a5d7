"""Stages for a ``pyspark.ml`` Pipeline (docs/models.md)."""

from addcomp_spark.ml.estimator import AddComp
from addcomp_spark.ml.term_merger import TermMerger
from addcomp_spark.ml.vectorizer import AddCompModel

__all__ = ["AddComp", "AddCompModel", "TermMerger"]

"""Moved to queries/phrase_vectors.py."""

from addcomp_spark.model.ranking import Neighbours as Neighbours
from addcomp_spark.queries.phrase_vectors import PhraseVectors as PhraseVectors
from addcomp_spark.queries.phrase_vectors import open_embedding as open_embedding

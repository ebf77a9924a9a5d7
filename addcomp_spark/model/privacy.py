"""Keeping addresses and long ids out of a model."""

from dataclasses import replace

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.spelling import TRAINING_WORDS, character_grams, marked
from addcomp_spark.text.identifiers import is_identifier


def without_identifiers(data: ModelData) -> ModelData:
    """Without such words, the terms that hold one, and the n-grams that only they have."""
    term_words = set(" ".join(data.terms).split(" "))
    identifiers = set(filter(is_identifier, term_words.union(data.words)))
    if not identifiers:
        return data
    terms = [term for term in data.terms if not identifiers.isdisjoint(term.split(" "))]
    data = data.without([*identifiers, *terms])
    if data.spelling is None:
        return data
    suspects = {gram for word in identifiers for gram in character_grams(word)}
    other_words = "\n".join(map(marked, data.words[:TRAINING_WORDS]))
    is_kept = [gram not in suspects or gram in other_words for gram in data.spelling.grams]
    return replace(data, spelling=data.spelling.take(np.flatnonzero(is_kept)))

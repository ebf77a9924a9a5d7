"""Vectors from another tool, as a system."""

import unicodedata
from collections.abc import Callable

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.systems import System
from addcomp_spark.evaluation.vector_files import read_vectors
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.lengths import to_unit
from addcomp_spark.model.vocabulary import Vocabulary, WordIds
from addcomp_spark.storage.location import Location


def outside_system(
    file: Location, name: str, normalize: Callable[[str], list[str]], *, keep_case: bool
) -> System:
    """A term is looked up as it is written, and failing that as the run's corpus would have it.

    Unless case is kept, the first of the keys that differ only in case stands for them all.
    Unknown words are passed over, as in gensim's mean vector.
    """

    def key_of(text: str) -> str:
        return unicodedata.normalize("NFC", text if keep_case else text.lower())

    def words(text: str) -> list[str]:
        tokens = [key_of(token) for token in text.split()]
        return [word for token in tokens for word in ([token] if token in ids else normalize(token))]

    ids: dict[str, int] = {}
    rows: list[np.ndarray] = []
    for key, vector in read_vectors(file):
        if key and ids.setdefault(key_of(key), len(rows)) == len(rows):
            rows.append(vector)
    if not rows:
        raise InputError(f"{file} has no word before its numbers. Start each line with one.")
    vectors = np.vstack(rows)
    if not np.isfinite(vectors).all():
        key = list(ids)[np.isfinite(vectors).all(axis=1).argmin()]
        raise InputError(f"{file}: the vector of {key!r} holds NaN or infinity. Remove it, or train again.")
    vocabulary, units = Vocabulary(ids, words), to_unit(vectors)[0]

    def known_ids(text: str) -> WordIds:
        return tuple(ids[word] for word in vocabulary.words(text) if word in ids)

    return System.averaging(name, vocabulary, WordVectors(units, units, units), known_ids)

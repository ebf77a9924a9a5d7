"""A model with random vectors, which needs no run."""

import numpy as np

from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import write_model
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling, character_grams
from addcomp_spark.text.rules import Rules, Tokenization

WORDS = [
    "the",
    "a",
    "think",
    "tank",
    "new",
    "york",
    "times",
    "policy",
    "government",
    "a_b",
    "nan",
    "café",
    "u.s.",
]
TERMS = ["think tank", "new york", "new york times"]


def made_contents(dim=33, extra_words=0):
    rng = np.random.default_rng(0)
    words = WORDS + [f"w{number}" for number in range(extra_words)]
    entries = len(words) + len(TERMS)
    grams = list(dict.fromkeys(gram for word in words for gram in character_grams(word)))
    return ModelData(
        rules=Rules(Tokenization.RAW),
        words=words,
        terms=TERMS,
        gains=np.array([5, 5, 10], np.float32),
        counts=np.array([100_000 // (rank + 1) for rank in range(len(words))] + [900, 800, 5]),
        weights=rng.uniform(0.5, 1, entries).astype(np.float32),
        vectors=QuantizedVectors.of(unit(rng.normal(size=(entries, dim)))),
        spelling=Spelling(grams, QuantizedVectors.of(rng.normal(size=(len(grams), dim)))),
        trusted_count=10,
    )


def saved(contents, file):
    with file.open("wb") as stream:
        write_model(stream, contents)
    return file

"""One phrase: its figures, where its composed vector goes wrong, and its blended vector."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from addcomp_spark.bias.stage import load_space
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import KINDS, Scheme
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.phrase_lists import phrase_words
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.phrases.ranking import DEFAULT_TRANSFORM, choose_scheme, ranking_table
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DEFAULT_CONTEXTS = 10


def explain_phrase(
    run: PathLike,
    phrase: str,
    *,
    kind: str | None = None,
    transform: str = DEFAULT_TRANSFORM,
    top: int | None = DEFAULT_CONTEXTS,
    spark: SparkSession | None = None,
) -> dict[str, Any]:
    """The phrase's row of ``rank_phrases``, its ``rank``, and the contexts that composing gets most wrong.

    ``under_predicted`` and ``over_predicted`` each list ``top`` context words, with the ``difference`` of
    the natural from the composed vector and the word's share of the contexts of the phrase, of s and of t.
    """
    require_at_least("--top", top or 0, 0)
    found = _find(run, phrase, kind, transform, spark)
    lexicon = found.vectors.counts.lexicon
    return found.row | mispredicted_contexts(lexicon, found.counts, found.natural - found.composed, top)


def mispredicted_contexts(
    lexicon: Lexicon, rows: csr_array, difference: np.ndarray, top: int | None
) -> dict[str, list[dict[str, Any]]]:
    """``rows`` are the counts of a phrase, of s and of t, and ``difference`` is natural less composed."""
    words = lexicon.words
    difference = difference.reshape(-1, len(words)).sum(axis=0)
    counts = rows.toarray().reshape(3, -1, len(words)).sum(axis=1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def contexts(sign: int) -> list[dict[str, Any]]:
        return [
            {"context": words[i].as_py(), "difference": float(difference[i])}
            | dict(zip(("in_phrase", "in_s", "in_t"), shares[:, i].tolist(), strict=True))
            for i in np.argsort(-sign * difference, kind="stable")[: top or None]
            if sign * difference[i] > 0 and counts[:, i].any()
        ]

    return {"under_predicted": contexts(1), "over_predicted": contexts(-1)}


def blended_vector(
    run: PathLike,
    phrase: str,
    *,
    kind: str | None = None,
    transform: str = DEFAULT_TRANSFORM,
    spark: SparkSession | None = None,
) -> np.ndarray:
    """weight · natural + (1 − weight) · composed, with entries as in ``Run.vector``."""
    found = _find(run, phrase, kind, transform, spark)
    return found.row["weight"] * found.natural + (1 - found.row["weight"]) * found.composed


@dataclass(frozen=True)
class _Found:
    vectors: Vectors
    row: dict[str, Any]
    counts: csr_array  # Of the phrase, of s and of t.
    natural: np.ndarray
    composed: np.ndarray


def _find(run: PathLike, phrase: str, kind: str | None, transform: str, spark: SparkSession | None) -> _Found:
    counts = Counts(RunStore.open(run, spark))
    vectors, scheme = Vectors(counts, parse_transform(transform)), choose_scheme(counts, kind)
    id_ = _target(counts, scheme, phrase)
    table = ranking_table(vectors, scheme)
    place = pc.index(table["id"], id_).as_py()
    row = {"rank": place + 1, "of": len(table)} | table.slice(place, 1).to_pylist()[0]
    ids = counts.lexicon.ids
    targets = (scheme.phrase, id_), (scheme.first, ids[row["s"]]), (scheme.second, ids[row["t"]])
    rows = vstack([counts.matrix(name, listed=True).rows([i]) for name, i in targets], format="csr")
    natural, first, second = load_space(vectors, scheme).dense(sparse_part(rows, vectors.transform))
    return _Found(vectors, row, rows, natural, ADDITIVE.compose(first, second))


def _target(counts: Counts, scheme: Scheme, phrase: str) -> int:
    words = phrase_words(phrase, normalizer(counts.store))
    if len(words) != 2:
        raise InputError(f"{phrase!r} is not two words. Put a phrase in quotes, or use --word for one word.")
    s, t = (np.array([counts.lexicon.id_of(word)]) for word in words)
    (id_,) = counts.targets(scheme.phrase, listed=True).find(s, t, ordered=KINDS[scheme.phrase].is_ordered)
    if id_ < 0:
        raise InputError(
            f"{phrase!r} occurs fewer than {counts.min_count} times, so it was not counted. If it occurs at "
            "all, `addcomp add-phrases RUN FILE` counts it."
        )
    return int(id_)

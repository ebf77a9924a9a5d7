"""One phrase of any length: its row, its vectors, and an explanation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark.bias.bound import bound
from addcomp_spark.bias.stage import load_space
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.phrase_lists import MOST_WORDS
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.model.requests import require_text
from addcomp_spark.phrases.ranking import DEFAULT_TRANSFORM
from addcomp_spark.phrases.single import DEFAULT_CONTEXTS, mispredicted_contexts
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.edits import count_phrases
from addcomp_spark.terms.measures import TERM_SCHEME, ensure_scheme, measure_terms, proportions
from addcomp_spark.terms.stage import store_terms
from addcomp_spark.terms.stored import read_terms, with_theory
from addcomp_spark.terms.theory import contexts_of
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass(frozen=True)
class Term:
    """A phrase that occurs, with its two parts."""

    counts: Counts
    table: pa.Table  # its one row

    @staticmethod
    def stored(counts: Counts, words: list[str]) -> Term | None:
        wanted = (pc.field("term") == " ".join(words)) & (pc.field("count") > 0)
        table = read_terms(counts.store).filter(wanted)
        return Term(counts, table) if len(table) else None

    @cached_property
    def row(self) -> dict[str, Any]:
        return self.table.to_pylist()[0]

    @cached_property
    def contexts(self) -> csr_array:
        """The counts of the term, of s and of t."""
        with contexts_of(self.counts, self.table) as (contexts, number):
            return contexts.rows(number)

    def vectors(self, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        """The natural vector and the composed one."""
        return _natural_and_composed(vectors, self.row, self.contexts)

    def bias(self, vectors: Vectors) -> dict[str, Any]:
        """With the columns of the table ``bias``."""
        (natural, composed), (pi_s, pi_t) = self.vectors(vectors), proportions(self.table)
        return {name: self.row[name] for name in ("s", "t", "count", "listed")} | {
            "pi_s": pi_s.item(),
            "pi_t": pi_t.item(),
            "bound": bound(pi_s, pi_t).item(),
            "bias": float(np.linalg.norm(natural - composed)),
            "norm": float(np.linalg.norm(natural)),
            "reversed_bias": None,
            "control_bias": None,
        }


def explain_term(
    run: PathLike, text: str, *, top: int | None = DEFAULT_CONTEXTS, spark: SparkSession | None = None
) -> dict[str, Any]:
    """A phrase's row of ``find_terms`` with the theory's columns, and the contexts that composing gets wrong.

    Any phrase that occurs will do. If it is not among the terms, its ``rank``, ``type``, ``score`` and
    ``gain`` are None. The contexts are as in ``explain_phrase``.
    """
    require_at_least("--top", top or 0, 0)
    store = RunStore.open(run, spark)
    words = normalizer(store)(require_text(text))
    if not 2 <= len(words) <= MOST_WORDS:
        raise InputError(
            f"A term has 2 to {MOST_WORDS} words, and {text!r:.60} has {len(words)}. "
            "To list the terms that hold a word, use --word."
        )
    phrase = " ".join(words)
    terms, counts = store_terms(store), Counts(store)
    place = pc.index(terms["term"], phrase).as_py()
    table = terms.slice(place, 1) if place >= 0 else count_phrases(store, [phrase])
    row = {"rank": place + 1, "of": len(terms)} | with_theory(store, table).to_pylist()[0]
    if place < 0:
        row |= dict.fromkeys(("rank", "type", "score", "gain")) | {"listed": False}
    if not row["count"]:
        raise InputError(f"{phrase!r} never occurs in the corpus, or only across punctuation.")
    ensure_scheme(counts)
    with contexts_of(counts, table) as (contexts, number):
        rows = contexts.rows(number)
        if row["bias"] is None:
            row |= measure_terms(counts, contexts).slice(number, 1).to_pylist()[0]
    natural, composed = _natural_and_composed(Vectors(counts, parse_transform(DEFAULT_TRANSFORM)), row, rows)
    return row | mispredicted_contexts(counts.lexicon, rows, natural - composed, top)


def _natural_and_composed(
    vectors: Vectors, row: dict[str, Any], contexts: csr_array
) -> tuple[np.ndarray, np.ndarray]:
    occurrences = np.array([row["count"], row["count_s"], row["count_t"]])
    parts = sparse_part(
        contexts, vectors.transform, occurrences if vectors.normalize == "occurrences" else None
    )
    natural, first, second = load_space(vectors, TERM_SCHEME).dense(parts)
    return natural, ADDITIVE.compose(first, second)

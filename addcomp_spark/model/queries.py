"""An embedding, by word and by phrase."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from addcomp_spark.corpus.normalize import normalizer
from addcomp_spark.embeddings.stored import load_embedding, to_unit
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.model.composing import COMPOSITIONS, WordVectors, compose
from addcomp_spark.model.export import export_vectors
from addcomp_spark.model.pairs import nearest_pairs
from addcomp_spark.model.phrases import attested_phrases
from addcomp_spark.model.ranking import OBJECTIVES, best
from addcomp_spark.model.vocabulary import Term, Vocabulary
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession

CANDIDATES = ("words", "phrases", "pairs")
DEFAULT_TOP = 10
Neighbours = list[dict[str, Any]]


def open_embedding(
    run: PathLike, name: str | None = None, *, spark: SparkSession | None = None
) -> PhraseVectors:
    """Without a name: the embedding called "default", or else the only one. A local run needs no Spark."""
    return PhraseVectors(locate(run, spark), name)


class PhraseVectors:
    """Vectors for the words of a run and for any phrase of them. Text is normalised as the corpus was."""

    def __init__(self, run: PathLike, name: str | None = None) -> None:
        self._store = RunStore.open(run)
        self._embedding = embedding = load_embedding(self._store, name)
        self._vocabulary = Vocabulary.of(embedding.words, normalizer(self._store))
        self._vectors = WordVectors(embedding.vectors, embedding.first, embedding.second)

    def __repr__(self) -> str:
        return f"PhraseVectors({str(self._store.root)!r}, {self._embedding.name!r})"

    def __contains__(self, text: str) -> bool:
        """Whether every word of the text is in the lexicon."""
        return self._vocabulary.find(text) is not None

    def vector(self, text: str, *, natural: bool = False) -> np.ndarray:
        """The unit vector of a word, or of a phrase: composed, or else its own ``natural`` one."""
        term = self._vocabulary.require(text)
        if not natural or len(term) == 1:
            return compose(self._vectors, [term])[0]
        if (row := self._phrase_row(term)) is None:
            raise InputError(
                f"{text!r} has no natural vector: only bigrams that reach --min-count have, and listed ones "
                "under weighted-sgns or svd. Leave out --natural to compose it from its words."
            )
        return self._phrases[1][row].copy()

    def similarity(self, a: str, b: str, *, composition: str = "additive") -> float:
        """The cosine of two words or phrases, composed by averaging or as ``tensor`` products."""
        cosines = COMPOSITIONS[require_choice("composition", composition, COMPOSITIONS)]
        x, y = self._vocabulary.require(a), self._vocabulary.require(b)
        if composition == "tensor" and len(x) != len(y):
            raise InputError(f"{a!r} and {b!r} differ in length, so their tensor products do not compare.")
        return float(cosines(self._vectors, [x], [y])[0])

    def similar(
        self, text: str, *, among: str = "words", top: int = DEFAULT_TOP, natural: bool = False
    ) -> Neighbours:
        """The nearest ``words``, attested ``phrases`` or arbitrary word ``pairs``, as text and cosine.

        The query's own words are left out of words and pairs, and the query itself out of phrases.
        """
        require_at_least("--top", top, 1)
        term, query = self._vocabulary.require(text), self.vector(text, natural=natural)
        if require_choice("kind of neighbour", among, CANDIDATES) == "pairs":
            return self._similar_pairs(term, query, top)
        if among == "words":
            return _ranked(self._embedding.words, self._embedding.vectors @ query, list(term), top, "cosine")
        pairs, vectors = self._phrases
        own = [row for row in [self._phrase_row(term)] if row is not None]
        return _ranked([" ".join(pair) for pair in pairs], vectors @ query, own, top, "cosine")

    def analogy(
        self, a: str, b: str, c: str, *, top: int = DEFAULT_TOP, objective: str = "3cosadd"
    ) -> Neighbours:
        """The words that are to c as b is to a, as text and score. 3CosAdd's is the cosine with b − a + c."""
        require_at_least("--top", top, 1)
        score = OBJECTIVES[require_choice("objective", objective, OBJECTIVES)]
        terms = [self._vocabulary.require(text) for text in (a, b, c)]
        asked, words = compose(self._vectors, terms), self._embedding.vectors
        is_linear = objective == "3cosadd"
        scores = words @ to_unit(score(*asked)[None])[0][0] if is_linear else score(*asked @ words.T)
        return _ranked(self._embedding.words, scores, [t[0] for t in terms if len(t) == 1], top, "score")

    def export(
        self, path: PathLike, *, with_phrases: bool = False, side: str | None = None, overwrite: bool = False
    ) -> dict[str, Any]:
        """Write .txt or .vec (word2vec text), .bin (word2vec binary), .npz or .parquet; say what it holds.

        ``side`` picks a Near-far embedding's ``left`` or ``right`` word vectors.
        """
        return export_vectors(
            self._store, self._embedding, path, phrases=with_phrases, side=side, overwrite=overwrite
        )

    def with_vectors(self, frame: DataFrame, text: str | Column, *, output: str = "vector") -> DataFrame:
        """Add a column with each text's composed vector, or null where one of its words is unknown."""
        from addcomp_spark.model.column import with_vectors  # Queries never import Spark.

        return with_vectors(frame, text, output, self._vocabulary, self._vectors)

    @cached_property
    def _phrases(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        return attested_phrases(self._store, self._embedding)

    @cached_property
    def _phrase_rows(self) -> dict[tuple[str, ...], int]:
        return {pair: row for row, pair in enumerate(self._phrases[0])}

    def _phrase_row(self, term: Term) -> int | None:
        rows, words = self._phrase_rows, tuple(self._embedding.words[id_] for id_ in term)
        return rows.get(words, None if self._embedding.is_ordered else rows.get(words[::-1]))

    def _similar_pairs(self, term: Term, query: np.ndarray, top: int) -> Neighbours:
        embedding = self._embedding
        sides = embedding.first, embedding.second
        ids = np.setdiff1d(np.flatnonzero(sides[0].any(axis=1) & sides[1].any(axis=1)), term)
        pairs, cosines = nearest_pairs(query, *sides, ids, top, ordered=embedding.is_ordered)
        texts = [f"{embedding.words[s]} {embedding.words[t]}" for s, t in pairs]
        return _ranked(texts, cosines, [], top, "cosine")


def _ranked(texts: list[str], scores: np.ndarray, left_out: list[int], top: int, key: str) -> Neighbours:
    scores[left_out] = -np.inf
    return [{"text": texts[place], key: float(scores[place])} for place in best(scores, top)]

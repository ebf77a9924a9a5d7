"""An embedding, by word and by phrase."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.embeddings.stored import load_embedding, no_model
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.export.embedding import ExportOptions, export_embedding
from addcomp_spark.model.composing import WordVectors, cosines, tensor_cosine
from addcomp_spark.model.encoder import Encoder
from addcomp_spark.model.neighbours import Search
from addcomp_spark.model.ranking import DEFAULT_TOP, OBJECTIVES, Neighbours, analogy_scores
from addcomp_spark.model.requests import read_queries
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.queries.candidates import Candidates
from addcomp_spark.queries.learning import Examples, compose_words
from addcomp_spark.queries.texts import LexiconTexts, ModelTexts
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import ADDITIVE, COMPOSITIONS, Compose

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession

CANDIDATES = ("words", "terms", "phrases", "pairs")
TENSOR = "tensor"


def open_embedding(
    run: PathLike, name: str | None = None, *, spark: SparkSession | None = None
) -> PhraseVectors:
    """Without a name: the embedding called "default", or else the only one. A local run needs no Spark."""
    return PhraseVectors(locate(run, spark), name)


class PhraseVectors:
    """Vectors for the words of a run and for phrases of them. Text is normalised as the corpus was.

    The method ``blended`` gives any text a vector, and uses its terms' own unless you ask for ``composed``.
    The other methods average the words, all of which must be in the lexicon.
    """

    def __init__(self, run: PathLike, name: str | None = None) -> None:
        self._store = RunStore.open(run)
        self._embedding = embedding = load_embedding(self._store, name)
        vocabulary = Vocabulary.of(embedding.words, normalizer(self._store))
        self._candidates = Candidates(self._store, embedding, vocabulary.ids)
        self._encoder = Encoder(embedding.model) if embedding.model else None
        sides = WordVectors(embedding.vectors, embedding.first, embedding.second)
        self._texts = ModelTexts(self._encoder) if self._encoder else LexiconTexts(vocabulary, sides)
        self._fitted: dict[str, Compose] = {}

    def __repr__(self) -> str:
        return f"PhraseVectors({str(self._store.root)!r}, {self._embedding.name!r})"

    def __contains__(self, text: str) -> bool:
        """Whether every word of the text has a vector of its own."""
        return text in self._texts

    def guessed(self, text: str) -> list[str]:
        """The text's words whose vectors are guessed from their spelling."""
        return self._texts.guessed(text)

    def vector(self, text: str, *, natural: bool = False, composed: bool = False) -> np.ndarray:
        """A text's unit vector: the best one, a bigram's ``natural`` one, or one ``composed`` of words."""
        if natural and composed:
            raise InputError("Give --natural or --composed, not both.")
        if not natural or len(words := self._texts.words(text)) == 1:
            return self._texts.vector(text, composed)
        if (vector := self._candidates.natural_vector(words)) is None:
            raise InputError(
                f"{text!r} has no natural vector: only bigrams that reach --min-count have, and listed ones "
                "under blended, weighted-sgns or svd. Leave out --natural."
            )
        return vector

    def similarity(self, a: str, b: str, *, composition: str | None = None) -> float:
        """The cosine of two texts' best vectors, or of those that a ``composition`` makes of their words.

        That is ``additive``, ``tensor``, or one that is first fitted to the run's bigrams: ``weighted``,
        ``dilation``, ``matrices`` or ``network``.
        """
        if composition is not None:
            require_choice("composition", composition, [*COMPOSITIONS, TENSOR])
        if composition != TENSOR:
            return float(
                cosines(self._composed(a, composition)[None], self._composed(b, composition)[None])[0]
            )
        of_a, of_b = self._texts.word_vectors(a), self._texts.word_vectors(b)
        if len(of_a) != len(of_b):
            raise InputError(f"{a!r} and {b!r} differ in length, so their tensor products do not compare.")
        return float(tensor_cosine(of_a, of_b)[0])

    def similar(
        self,
        text: Any,
        *,
        among: str | None = None,
        top: int = DEFAULT_TOP,
        natural: bool = False,
        composed: bool = False,
    ) -> list[Any]:
        """The words and terms nearest to a text or a vector, as text and cosine. A batch gives lists.

        ``among`` picks the lexicon's ``words``, the ``terms``, attested ``phrases`` or any word ``pairs``.
        The query's own words are left out of words and pairs, and the query itself out of phrases.
        """
        require_at_least("--top", top, 1)
        if among is not None:
            require_choice("kind of neighbour", among, CANDIDATES)
        encode = partial(self.vector, natural=natural, composed=composed)
        vectors, texts, is_batch = read_queries(text, encode, self._embedding.vectors.shape[1])
        if self._encoder and among in (None, "terms"):
            found = Search.of_common(self._encoder, words=among is None).similar(vectors, texts, int(top))
        elif among == "terms":
            raise no_model(self._embedding.name)
        else:
            search = getattr(self._candidates, among or "words")
            words = [self._texts.words(each) if each else [] for each in texts]
            found = [search(vector, own, int(top)) for vector, own in zip(vectors, words, strict=True)]
        return found if is_batch else found[0]

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        *,
        top: int = DEFAULT_TOP,
        objective: str = "3cosadd",
        composed: bool = False,
    ) -> Neighbours:
        """What is to c as b is to a, as text and score. The three, and the words in them, are left out.

        The answers are the lexicon's words. Under ``blended``, if b is a phrase, they may be terms too.
        """
        require_at_least("--top", top, 1)
        require_choice("objective", objective, OBJECTIVES)
        asked = np.array([self.vector(text, composed=composed) for text in (a, b, c)])
        phrases = [self._texts.words(text) for text in (a, b, c)]
        if self._encoder is None or len(phrases[1]) == 1:
            scores = analogy_scores(asked, objective, lambda queries: queries @ self._embedding.vectors.T)
            return self._candidates.best_words(
                scores, [word for own in phrases for word in own], int(top), "score"
            )
        search = Search.of_common(self._encoder)
        return search.answers(analogy_scores(asked, objective, search.cosines), phrases, int(top))

    def export(
        self,
        path: PathLike,
        *,
        with_phrases: bool = False,
        with_terms: bool = False,
        side: str | None = None,
        max_size: int | str | None = None,
        overwrite: bool = False,
    ) -> dict[str, Any]:
        """Write the format that the name's ending says (docs/models.md), and say what it holds.

        That is .addcomp (a model, of at most ``max_size`` bytes, such as "20m"), .model2vec (a folder),
        .txt or .vec (word2vec text), .bin (word2vec binary), .npz or .parquet.
        ``side`` picks a Near-far embedding's ``left`` or ``right`` word vectors.
        """
        wanted = ExportOptions(with_phrases, with_terms, side, max_size, overwrite)
        return export_embedding(self._store, self._embedding, locate(path), wanted)

    def with_vectors(
        self, frame: DataFrame, text: str | Column, *, output: str = "vector", composed: bool = False
    ) -> DataFrame:
        """Add a column with each text's vector, or null where it has none."""
        from pyspark.sql.types import ArrayType, FloatType  # Other queries never import Spark.

        from addcomp_spark.engine.text_columns import with_column_from_text

        cell = partial(self._texts.cell, composed=composed)
        return with_column_from_text(frame, text, output, cell, ArrayType(FloatType(), containsNull=False))

    def _composed(self, text: str, composition: str | None) -> np.ndarray:
        if composition is None or composition == ADDITIVE.name:
            return self.vector(text, composed=composition is not None)
        if composition not in self._fitted:
            self._fitted[composition] = COMPOSITIONS[composition].fitted(
                *Examples.of(self._store, self._embedding)
            )
        return compose_words(self._fitted[composition], self._texts.word_vectors(text))

"""The one class that every method of embedding gives."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.model.bigrams import BigramSource
from addcomp_spark.model.composing import WordVectors, compose, cosines, fold, tensor_cosine, word_factors
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.neighbours import CANDIDATES, NeighbourSearch
from addcomp_spark.model.ranking import DEFAULT_TOP, OBJECTIVES, Neighbours
from addcomp_spark.model.requests import read_queries, require_text, require_texts
from addcomp_spark.model.segmenter import Segmenter
from addcomp_spark.model.sums import WeightedSums
from addcomp_spark.model.vocabulary import LazyRows, Vocabulary

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame


class Model:
    """A run's token rules, terms and vectors. Threads may share it, and it can be pickled.

    The method ``blended`` gives any text a vector, and uses its terms' own unless you ask for ``composed``.
    The other methods average the words, all of which must be in the lexicon.
    """

    def __init__(
        self,
        data: ModelData,
        with_column: Callable[..., DataFrame] | None = None,
        exporter: Callable[..., dict[str, Any]] | None = None,
        bigrams: BigramSource | None = None,
    ) -> None:
        """Use ``load_model`` or ``open_embedding``. They pass in the parts that need Spark or a run."""
        self.data = data
        self._with_column = with_column
        self._exporter = exporter
        self._bigram_source = bigrams

    def __repr__(self) -> str:
        return f"<Model of {len(self.data.words):,} words and {len(self.data.terms):,} terms, dim {self.dim}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Without its caches and its run."""
        return Model, (self.data, self._with_column)

    def __contains__(self, text: str) -> bool:
        """Whether every word of the text has a vector of its own."""
        return self.vocabulary.find(text) is not None

    @property
    def dim(self) -> int:
        return self.data.vectors.dim

    @cached_property
    def segmenter(self) -> Segmenter:
        """For the terms' positions in a text, and for DataFrames."""
        return Segmenter(self.data.rules, self.data.term_gains, self._with_column, self.data.written)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(LazyRows(self.data), self.data.rules.words)

    def tokenize(self, text: str) -> list[str]:
        """The text's words, as the run would have counted them."""
        return self.data.rules.words(require_text(text))

    def segment(self, text: str) -> list[str]:
        """The same, with each term as one string that holds spaces."""
        return self.segmenter.segment(require_text(text))

    def guessed(self, text: str) -> list[str]:
        """The text's words that have no vector of their own, and are guessed from their spelling."""
        words = self.vocabulary.words(text) if self.data.spelling else []
        return [word for word in dict.fromkeys(words) if word not in self.vocabulary.ids]

    def encode(self, texts: str | Iterable[str], *, composed: bool = False) -> np.ndarray:
        """A float32 row of length 1 for each text, or zeros if it has no word. A string gives one vector.

        With ``composed``, a text's vector is made from its words alone, as if there were no terms.
        """
        batch = [texts] if isinstance(texts, str) else require_texts(texts)
        if not self.data.spelling:
            for text in filter(self.vocabulary.words, batch):
                self.vocabulary.require(text)
        vectors = self.encode_or_zeros(batch, composed=composed)
        return vectors[0] if isinstance(texts, str) else vectors

    def encode_query(self, texts: str | Iterable[str]) -> np.ndarray:
        """As ``encode_document``, but a misspelt word counts as the word that was probably meant."""
        return self._encode_for_retrieval(texts, corrects=True)

    def encode_document(self, texts: str | Iterable[str]) -> np.ndarray:
        """As ``encode``, but by the table that is trained for retrieval, if the model has one.

        Compare these vectors with those of ``encode_query``, and not with those of ``encode``.
        """
        return self._encode_for_retrieval(texts, corrects=False)

    def encode_or_zeros(self, texts: Sequence[str], *, composed: bool = False) -> np.ndarray:
        """As ``encode``, but a text that it would refuse gets zeros."""
        if self.data.spelling:
            return unit(self._sums.of_texts(texts, with_terms=not composed))
        vectors = np.zeros((len(texts), self.dim), np.float32)
        for index, text in enumerate(texts):
            if ids := self.vocabulary.find(text):
                vectors[index] = compose(self.word_vectors, [ids])[0]
        return vectors

    def sum(self, units: Sequence[str]) -> np.ndarray:
        """The weighted sum of these words and terms, which is not scaled to length 1."""
        return self._sums.of_units(units)

    def vector(self, text: str, *, natural: bool = False, composed: bool = False) -> np.ndarray:
        """A text's unit vector: the best one, a bigram's ``natural`` one, or one ``composed`` of words."""
        if natural and composed:
            raise InputError("Give --natural or --composed, not both.")
        words = self._words(text)
        if natural and len(words) > 1:
            return self.bigrams.attested.vector(words)
        if self.data.spelling and len(words) == 1:  # This spares the time to index the terms.
            return unit(self.sum(words))
        return self.encode(text, composed=composed)

    def similarity(self, a: str, b: str, *, composition: str | None = None) -> float:
        """The cosine of two texts' best vectors, or of those that a ``composition`` makes of their words.

        That is ``additive``, ``tensor``, or one that is first fitted to the run's bigrams: ``weighted``,
        ``dilation``, ``matrices`` or ``network``.
        """
        if composition in (None, "additive"):
            x, y = (self.vector(text, composed=composition is not None)[None] for text in (a, b))
            return float(cosines(x, y)[0])
        of_a, of_b = self._factors_of(a), self._factors_of(b)
        if composition != "tensor":
            learned = self.bigrams.composition(str(composition))
            return float(cosines(fold(learned, of_a), fold(learned, of_b))[0])
        if len(of_a) != len(of_b):
            raise InputError(f"{a!r} and {b!r} differ in length, so their tensor products do not compare.")
        return float(tensor_cosine(of_a, of_b)[0])

    def similar(
        self,
        text: Any = None,
        top: int = DEFAULT_TOP,
        *,
        among: str | None = None,
        natural: bool = False,
        composed: bool = False,
        query: Any = None,
    ) -> list[Any]:
        """The words and terms nearest to a text or a vector, as text and cosine. A batch gives lists.

        ``among`` picks the lexicon's ``words``, the ``terms``, attested ``phrases`` or any word ``pairs``.
        ``query`` is another name for ``text``.
        """
        require_at_least("--top", top, 1)
        if among is not None:
            require_choice("kind of neighbour", among, CANDIDATES)
        encode = partial(self.vector, natural=natural, composed=composed)
        vectors, texts, is_batch = read_queries(text if query is None else query, encode, self.dim)
        words = [self._words(each) if each else [] for each in texts]
        if among == "phrases":
            found = self.bigrams.attested.similar(vectors, words, int(top))
        else:
            found = NeighbourSearch(self.data).similar(among, vectors, words, int(top))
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
        vectors = np.array([self.vector(text, composed=composed) for text in (a, b, c)])
        words = [self._words(text) for text in (a, b, c)]
        return NeighbourSearch(self.data).analogy(vectors, words, objective, int(top))

    def export(self, path: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
        """Write the format that the name's ending says (docs/models.md), and return what it holds.

        The options are ``with_terms``, ``with_phrases``, ``side``, ``max_size`` and ``overwrite``.
        """
        if self._exporter is None:
            raise InputError("This model cannot be exported. Load it with `load_model` first.")
        return self._exporter(self, path, **options)

    def with_vectors(
        self, frame: DataFrame, text: str | Column, output: str = "vector", *, composed: bool = False
    ) -> DataFrame:
        """The DataFrame with one more column, which holds each text's vector, or null where it has none."""
        assert self._with_column
        return self._with_column(frame, text, output, self, "vectors", composed=composed)

    @property
    def bigrams(self) -> BigramSource:
        if self._bigram_source is None:
            raise InputError("Only a run has vectors of its bigrams. Load the model from its run.")
        return self._bigram_source

    @cached_property
    def word_vectors(self) -> WordVectors:
        vectors = self.data.vectors
        return WordVectors(vectors, *(self.data.sides or (vectors, vectors)))

    def _encode_for_retrieval(self, texts: str | Iterable[str], corrects: bool) -> np.ndarray:
        if (table := self.data.retrieval) is None:
            return self.encode(texts)
        batch = [texts] if isinstance(texts, str) else require_texts(texts)
        vectors = np.empty((len(batch), table.vectors.dim), np.float32)
        for index, text in enumerate(batch):
            vectors[index] = table.encode(self.tokenize(text), corrects=corrects)
        return vectors[0] if isinstance(texts, str) else vectors

    def _words(self, text: str) -> list[str]:
        """Those of a query, which must have one."""
        words = self.vocabulary.words(text)
        if not (words and self.data.spelling):
            self.vocabulary.require(text)
        return words

    def _factors_of(self, text: str) -> list[np.ndarray]:
        if self.data.spelling:
            return [unit(self.sum([word]))[None] for word in self._words(text)]
        return word_factors(self.word_vectors, [self.vocabulary.require(text)])

    @cached_property
    def _sums(self) -> WeightedSums:
        return WeightedSums(self.data, self.vocabulary)


# The name under which `open_embedding` documents its result.
PhraseVectors = Model

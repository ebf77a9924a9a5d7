"""What ``load_model`` returns."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.encoder import Encoder
from addcomp_spark.model.neighbours import Search
from addcomp_spark.model.ranking import DEFAULT_TOP
from addcomp_spark.model.requests import read_queries, require_text, require_texts
from addcomp_spark.model.segmenter import Segmenter


class Model:
    """A run's token rules, terms and vectors, for any text. Threads may share it, and it can be pickled."""

    def __init__(self, contents: ModelData) -> None:
        """Use ``load_model``."""
        self._encoder = Encoder(contents)

    def __repr__(self) -> str:
        contents = self._encoder.contents
        return f"<Model of {len(contents.words):,} words and {len(contents.terms):,} terms, dim {self.dim}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._encoder.contents,)

    @property
    def dim(self) -> int:
        return self._encoder.contents.vectors.dim

    @property
    def segmenter(self) -> Segmenter:
        """For the terms' places in a text, and for DataFrames."""
        return self._encoder.segmenter

    def tokenize(self, text: str) -> list[str]:
        """The text's words, as the run would have counted them."""
        return self._encoder.contents.rules.words(require_text(text))

    def segment(self, text: str) -> list[str]:
        """The same, with each term as one string that holds spaces."""
        return self.segmenter.segment(require_text(text))

    def guessed(self, text: str) -> list[str]:
        """The text's words that the model has no vector for, and so guesses from their spelling."""
        return self._encoder.guessed(require_text(text))

    def encode(self, texts: str | Iterable[str], *, composed: bool = False) -> np.ndarray:
        """A float32 row of length 1 for each text, or zeros if it has no word. A string gives one vector.

        With ``composed``, a text's vector is made from its words alone, as if there were no terms.
        """
        if isinstance(texts, str):
            return self._encoder.encode([texts], composed=composed)[0]
        return self._encoder.encode(require_texts(texts), composed=composed)

    def similar(self, query: Any, top: int = DEFAULT_TOP) -> list[Any]:
        """The words and terms nearest to a text or a vector, as ``text`` and ``cosine``.

        A batch of queries gives a list for each.
        """
        require_at_least("top", top, 1)
        queries = read_queries(query, self._query_vector, self.dim)
        found = self._search.similar(queries.vectors, queries.texts, int(top))
        return found if queries.is_batch else found[0]

    @cached_property
    def _search(self) -> Search:
        return Search.of_common(self._encoder)

    def _query_vector(self, text: str) -> np.ndarray:
        if not (vector := self.encode(text)).any():
            raise InputError(f"{text!r} holds no word. Give a word or a phrase.")
        return vector

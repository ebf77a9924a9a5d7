"""Any one phrase that occurs: its contexts and figures, from what is stored or else through the index."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.bias.bound import bound
from addcomp_spark.bias.stage import load_space
from addcomp_spark.counting.halves import word_halves
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.unseen import unseen_word
from addcomp_spark.errors import InputError
from addcomp_spark.phrases.contexts import SCHEME, PhraseContexts, UnitCounts
from addcomp_spark.phrases.lookup import LookedUp, look_up
from addcomp_spark.phrases.measure import measure_phrases
from addcomp_spark.phrases.stage import stored_contexts
from addcomp_spark.phrases.stored import STAGES, read_figures, with_weights
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.stored import Vectors


@dataclass(frozen=True)
class Phrase:
    """It is counted in its own word order, and composed from the two parts that give the tightest bound."""

    counts: Counts
    text: str  # its words, with spaces between them

    @staticmethod
    def occurring(counts: Counts, words: list[str]) -> Phrase:
        phrase = Phrase(counts, " ".join(words))
        if not phrase.count:
            raise InputError(f"{phrase.text!r} {phrase._absence()}")
        return phrase

    @cached_property
    def count(self) -> int:
        return self._count(self.text)

    @cached_property
    def parts(self) -> tuple[str, str]:
        """The split with the least product of counts. Of equals, the one furthest left."""
        if self._stored_figures:
            return self._stored_figures["s"][0].as_py(), self._stored_figures["t"][0].as_py()
        return min(self._splits, key=lambda split: self._count(split[0]) * self._count(split[1]))

    @cached_property
    def figures(self) -> dict[str, Any]:
        if not (table := self._stored_figures):
            s, t = self.parts
            table = measure_phrases(
                self.counts, self._contexts, pa.table({"phrase": [self.text], "s": [s], "t": [t]})
            )
        return with_weights(self.counts.store, table).to_pylist()[0]

    @property
    def documents(self) -> int:
        if self._stored_with(self.text) is None:
            return self._looked_up[self.text].documents
        return int(count_texts(Subcorpus.of(self.counts.store), pa.array([self.text])).documents[0])

    @cached_property
    def contexts(self) -> csr_array:
        """The counts of the phrase, of s and of t."""
        return self._contexts.groups[0].whole.rows(np.arange(3))

    def vectors(self, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        """The natural vector and the composed one."""
        occurrences = self._contexts.units.counts if vectors.normalize == "occurrences" else None
        parts = sparse_part(self.contexts, vectors.transform, occurrences)
        natural, first, second = load_space(vectors, SCHEME).dense(parts)
        return natural, ADDITIVE.compose(first, second)

    def bias(self, vectors: Vectors) -> dict[str, Any]:
        """With the columns of the table ``bias``."""
        natural, composed = self.vectors(vectors)
        pi_s, pi_t = 1 - self.count / self._contexts.units.counts[1:]
        return {
            "s": self.parts[0],
            "t": self.parts[1],
            "count": self.count,
            "pi_s": float(pi_s),
            "pi_t": float(pi_t),
            "bound": float(bound(pi_s, pi_t)),
            "bias": float(np.linalg.norm(natural - composed)),
            "norm": float(np.linalg.norm(natural)),
            "reversed_bias": None,
            "control_bias": None,
        }

    @cached_property
    def _stored_figures(self) -> pa.Table | None:
        if self._stored_with(self.text) is None:  # A measured phrase has its contexts stored too.
            return None
        figures = read_figures(self.counts.store, pa.chunked_array([[self.text]]))
        return figures if figures["phrase"][0].is_valid else None

    @cached_property
    def _contexts(self) -> PhraseContexts:
        return PhraseContexts.of_units([self._unit(text) for text in (self.text, *self.parts)])

    @cached_property
    def _splits(self) -> list[tuple[str, str]]:
        words = self.text.split(" ")
        return [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]

    @cached_property
    def _looked_up(self) -> dict[str, LookedUp]:
        """The phrase and all its possible parts, as far as they are not stored. They share one scan."""
        texts = dict.fromkeys([self.text, *(part for split in self._splits for part in split)])
        return look_up(self.counts, [text for text in texts if self._stored_with(text) is None])

    @cached_property
    def _stored_contexts(self) -> list[PhraseContexts]:
        return self.counts.store.load(_all_stored_contexts)

    def _stored_with(self, text: str) -> PhraseContexts | None:
        return next((stored for stored in self._stored_contexts if stored.units.index(text) >= 0), None)

    def _count(self, text: str) -> int:
        if stored := self._stored_with(text):
            return int(stored.units.counts[stored.units.index(text)])
        return self._looked_up[text].unit.count

    def _unit(self, text: str) -> UnitCounts:
        """The contexts of a word or a phrase."""
        stored = self._stored_with(text)
        return (stored and stored.unit(text)) or self._looked_up[text].unit

    def _absence(self) -> str:
        whole = Subcorpus.of(self.counts.store)
        if unseen := unseen_word(whole, self.text.split(" ")):
            return f"never occurs in the corpus{unseen}"
        if count_texts(whole, pa.array([self.text]), crosses_breaks=True).counts[0]:
            return "occurs only across punctuation, and a phrase with a verdict crosses none."
        return "never occurs in the corpus."


def _all_stored_contexts(store: RunStore) -> list[PhraseContexts]:
    counts = Counts(store)
    stored = [stored_contexts(counts, stage) for stage in STAGES]
    if words := word_halves(counts):
        stored.insert(0, PhraseContexts(counts.lexicon, [words]))
    return list(filter(None, stored))

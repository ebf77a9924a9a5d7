"""Any one phrase that occurs: its contexts and figures, from what is stored or else through the index."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.bias.bound import bound
from addcomp_spark.bias.stage import load_space
from addcomp_spark.counting.halves import word_halves
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.shards import Shard
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.occurrences import find_phrase
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Documents
from addcomp_spark.errors import InputError
from addcomp_spark.phrases.contexts import SCHEME, PhraseContexts, UnitCounts, samples
from addcomp_spark.phrases.measure import measure_phrases
from addcomp_spark.phrases.stage import stored_contexts
from addcomp_spark.phrases.stored import STAGES, read_figures, with_weights
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import sparse_part
from addcomp_spark.vectors.stored import Vectors


@dataclass(frozen=True)
class Phrase:
    """It is counted in its own word order, and composed from the two parts that give the tightest bound."""

    counts: Counts
    text: str  # its words, with spaces between them
    _searched: dict[str, tuple[UnitCounts, int]] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def occurring(counts: Counts, words: list[str]) -> Phrase:
        phrase = Phrase(counts, " ".join(words))
        if not phrase.count:
            raise InputError(f"{phrase.text!r} {phrase._absence()}")
        return phrase

    @cached_property
    def count(self) -> int:
        return self._stored["count"][0].as_py() or self._count(self.text)

    @cached_property
    def parts(self) -> tuple[str, str]:
        """The split with the least product of counts. Of equals, the one furthest left."""
        if (row := self._stored.to_pylist()[0])["phrase"]:
            return row["s"], row["t"]
        words = self.text.split(" ")
        splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
        return min(splits, key=lambda split: self._count(split[0]) * self._count(split[1]))

    @cached_property
    def figures(self) -> dict[str, Any]:
        table = self._stored
        if not table["phrase"][0].is_valid:
            s, t = self.parts
            table = measure_phrases(
                self.counts, self._contexts, pa.table({"phrase": [self.text], "s": [s], "t": [t]})
            )
        return with_weights(self.counts.store, table).to_pylist()[0]

    @property
    def documents(self) -> int:
        return self._search(self.text)[1]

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
    def _stored(self) -> pa.Table:
        return read_figures(self.counts.store, pa.chunked_array([[self.text]]))

    @cached_property
    def _documents(self) -> Documents:
        return self.counts.store.load(Documents)

    @cached_property
    def _contexts(self) -> PhraseContexts:
        return PhraseContexts.of_units([self._unit(text) for text in (self.text, *self.parts)])

    @cached_property
    def _stored_contexts(self) -> list[PhraseContexts]:
        stored = [stored_contexts(self.counts, stage) for stage in STAGES]
        if words := word_halves(self.counts):
            stored.insert(0, PhraseContexts(self.counts.lexicon, [words]))
        return list(filter(None, stored))

    def _absence(self) -> str:
        if unseen := next((word for word in self.text.split(" ") if not self._count(word)), None):
            hint = self.counts.lexicon.near_spellings(unseen)
            return f"never occurs in the corpus, nor does {unseen!r}.{hint}"
        whole = Subcorpus.choose(self._documents)
        if count_texts(whole, pa.array([self.text]), crosses_breaks=True).counts[0]:
            return "occurs only across punctuation, and a phrase with a verdict crosses none."
        return "never occurs in the corpus."

    def _count(self, text: str) -> int:
        for contexts in self._stored_contexts:
            if (unit := contexts.units.index(text)) >= 0:
                return int(contexts.units.counts[unit])
        return self._search(text)[0].count

    def _unit(self, text: str) -> UnitCounts:
        """The contexts of a word or a phrase."""
        for stored in self._stored_contexts:
            if found := stored.unit(text):
                return found
        return self._search(text)[0]

    def _search(self, text: str) -> tuple[UnitCounts, int]:
        """Its contexts and its number of documents, from the sections that the index names."""
        if text not in self._searched:
            wanted = samples(self.counts, Lexicon(pa.array([text]), np.ones(1)))
            count, documents, totals = 0, set(), np.zeros((4, len(self.counts.lexicon)), np.int64)
            for block, numbers in find_phrase(self._documents, text):
                count += len(numbers)
                documents.update(numbers.tolist())
                shard = Shard.of_blocks([block])
                for number, sample in enumerate(wanted):
                    [(found, columns, _)] = sample.rows(shard, [range(1)])
                    totals[number, columns] += found
            self._searched[text] = UnitCounts(text, count, csr_array(totals)), len(documents)
        return self._searched[text]

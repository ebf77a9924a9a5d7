"""The contexts of terms and of their parts, in the whole corpus and in its halves.

They are those of the scheme ``ordinary``: a phrase of any length has W − 1 tokens on each side.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.halves import Halves, quarter_counters
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.storage.checked import Readable
from addcomp_spark.storage.files import read_table, write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stats
from addcomp_spark.vectors.join import Triples

_TERMS_FILE = "_terms.parquet"
_KINDS = "words", "phrases"
_SAMPLES = "whole", "quarter=0", "quarter=2"


@dataclass(frozen=True)
class TermContexts:
    """The rows are *units*: first the words that are parts, and then the terms and the longer parts."""

    terms: pa.Table
    words: Halves
    phrases: Halves

    @staticmethod
    def count(counts: Counts, terms: pa.Table, folder: Location) -> Stats:
        """One pass over the corpus. ``terms`` are rows of the table of terms, and all of them occur."""
        write_table(folder / _TERMS_FILE, terms)
        words, phrases = _units(terms)
        counters: list[MatrixCounter] = []
        for kind, contexts in zip(
            _KINDS, (_of_words(counts, words), _of_phrases(counts, phrases)), strict=True
        ):
            counters += (
                contexts.into(folder / kind / _SAMPLES[0]),
                *quarter_counters(counts, contexts, folder / kind),
            )
        names = [f"{kind}/{sample}" for kind in _KINDS for sample in _SAMPLES]
        parts = [matrix.stats()["parts"] for matrix in scan(counts.store, counters)]
        return {"terms": len(terms), "parts": dict(zip(names, parts, strict=True))}

    @staticmethod
    def read(counts: Counts, folder: Readable, stats: Stats) -> TermContexts:
        def halves(kind: str) -> Halves:
            whole, *quarters = (
                StoredMatrix.from_stats(folder / name, stats["parts"][name], len(counts.lexicon), False)
                for name in (f"{kind}/{sample}" for sample in _SAMPLES)
            )
            return Halves(quarters, whole)

        return TermContexts(read_table(folder / _TERMS_FILE), *map(halves, _KINDS))

    @property
    def wholes(self) -> list[StoredMatrix]:
        """Of the words, and of the phrases."""
        return [halves.whole for halves in (self.words, self.phrases) if halves.whole]

    @cached_property
    def triples(self) -> Triples:
        """Each term's row among the phrases, and its parts' rows among all units."""
        words, phrases = _units(self.terms)
        units = pa.concat_arrays([words.words, phrases.words])
        term, s, t = (
            pc.index_in(self.terms[name], units).to_numpy().astype(np.int64) for name in ("term", "s", "t")
        )
        return Triples(term - len(words), s, t)

    def rows(self, number: int) -> csr_array:
        """The counts of one term, of its s and of its t."""
        (words, phrases), triples = self.wholes, self.triples
        first = words.shape[0]
        units = first + triples.phrase[number], triples.s[number], triples.t[number]
        return vstack(
            [words.rows([u]) if u < first else phrases.rows([u - first]) for u in units], format="csr"
        )


def _units(terms: pa.Table) -> tuple[Lexicon, Lexicon]:
    """The words and the phrases, with their counts."""
    counted: dict[str, int] = {}
    for texts, counts in ("term", "count"), ("s", "count_s"), ("t", "count_t"):
        counted.update(zip(terms[texts].to_pylist(), terms[counts].to_pylist(), strict=True))

    def lexicon(texts: list[str]) -> Lexicon:
        return Lexicon(pa.array(texts), np.array([counted.get(text, 0) for text in texts]))

    # A matrix needs a row. If no part is a word, one that never occurs stands in.
    words = [text for text in counted if " " not in text] or [""]
    return lexicon(words), lexicon([text for text in counted if " " in text])


def _of_words(counts: Counts, words: Lexicon) -> Contexts:
    return Contexts.of_words(words, counts.lexicon, counts.window)


def _of_phrases(counts: Counts, phrases: Lexicon) -> Contexts:
    split = [text.split(" ") for text in phrases.words.to_pylist()]
    words = sorted({word for phrase in split for word in phrase})
    own = Lexicon(pa.array(words), np.zeros(len(words), np.int64))
    spelled, ids = Phrases.spelling(own, ([own.ids[word] for word in phrase] for phrase in split))
    return Contexts.of_phrases(spelled, ids, phrases.counts, counts.lexicon, counts.window)

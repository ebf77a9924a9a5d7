"""What the default recipe gives vectors to: a core of frequent words, rarer words, and terms."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.vocabulary import MIN_COUNT, frequent_words
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.terms.stored import read_terms


@dataclass(frozen=True)
class Entries:
    """The core is the start of the run's lexicon, and that is the start of ``words``."""

    words: Lexicon
    core_size: int
    terms: pa.Table

    @staticmethod
    def of(counts: Counts, dim: int) -> Entries:
        terms = read_terms(counts.store).filter(pc.field("count") > 0)
        # A word that is seen less often gets its vector from its spelling alone.
        threshold = min(MIN_COUNT, counts.min_count)
        # A listed term may have rarer words than that.
        lowest = int(terms["count"].to_numpy().min(initial=threshold))
        words = frequent_words(counts.store, lowest)
        in_terms = pc.is_in(words.words, pc.list_flatten(pc.split_pattern(terms["term"], " ")).unique())
        kept = (words.counts >= threshold) | in_terms.to_numpy(zero_copy_only=False)
        frequent = np.count_nonzero(counts.lexicon.counts >= default_min_count(counts.tokens))
        return Entries(
            Lexicon(words.words.filter(kept), words.counts[kept]), max(int(frequent), dim + 1), terms
        )

    @cached_property
    def core(self) -> Lexicon:
        return Lexicon(self.words.words[: self.core_size], self.words.counts[: self.core_size])

    @cached_property
    def rare(self) -> Lexicon:
        return Lexicon(self.words.words[self.core_size :], self.words.counts[self.core_size :])

    @cached_property
    def term_texts(self) -> list[str]:
        return self.terms["term"].to_pylist()

    def parts(self) -> csr_array:
        """A row for each term, which marks its two parts. A part that is no term counts as its words."""
        term_ids = {term: [id_] for id_, term in enumerate(self.term_texts, len(self.words))}
        rows = [
            (term_ids.get(s) or self._word_ids(s)) + (term_ids.get(t) or self._word_ids(t))
            for s, t in zip(self.terms["s"].to_pylist(), self.terms["t"].to_pylist(), strict=True)
        ]
        columns = np.fromiter(chain.from_iterable(rows), np.int64)
        starts = np.cumsum([0, *map(len, rows)])
        shape = len(rows), len(self.words) + len(rows)
        return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)

    def _word_ids(self, text: str) -> list[int]:
        return [self.words.ids[word] for word in text.split(" ")]

"""The counts that an explanation rests on: those of its word sets, as a stage, and those of single words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.papers.explain.error_terms import Distributions, Event, paraphrase_error, rms
from addcomp_spark.papers.explain.picks import SET_SIZES, WordSet, count_picks
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats, digest
from addcomp_spark.vectors.products import row_sums

_SETS = "sets"
# NumPy's limit for a hypergeometric draw.
_MAX_POOLED_PICKS = 10**9 - 1


def store_sets(counts: Counts, sets: Iterable[WordSet]) -> SetCounts:
    """The stage is named for the sets, so that other options do not count them again."""
    distinct = sorted(set(sets))

    def build(folder: Location) -> Stats:
        matrix, picks = count_picks(counts, distinct, folder / layout.COUNTS)
        spellings = counts.lexicon.words.to_pylist()
        words = [[spellings[word] for word in words] for words in distinct] + [[None] * n for n in SET_SIZES]
        ids = np.arange(len(picks), dtype=np.int32)
        table = pa.table({"id": ids, "words": pa.array(words, pa.list_(pa.string())), "picks": picks})
        write_table(folder / _SETS / layout.part(0), table)
        return {"sets": len(distinct), **matrix.stats()}

    name = f"{layout.EXPLANATIONS}/{_SETS}/{digest(distinct)[:12]}"
    counts.store.ensure(Stage(name, "Counting the contexts of word sets", needs=[layout.LEXICON]), build)
    return SetCounts(counts, name, {words: id_ for id_, words in enumerate(distinct)})


@dataclass(frozen=True)
class SetCounts:
    counts: Counts
    stage: str
    ids: dict[WordSet, int]

    @cached_property
    def word_totals(self) -> np.ndarray:
        return np.concatenate([row_sums(rows) for _, rows in self.counts.matrix("word").partitions()])

    @cached_property
    def _set_totals(self) -> np.ndarray:
        return self.counts.store.table(f"{self.stage}/{_SETS}")["picks"].to_numpy()

    def picks(self, words: WordSet) -> int:
        """Σ_c C(W, c), for a set or for one word."""
        return int(self.word_totals[words[0]] if len(words) == 1 else self._set_totals[self.ids[words]])

    def load(self, model: Distributions, sets: Iterable[WordSet]) -> Events:
        """The rows of these sets and of their words."""
        wanted = set(sets)
        several = sorted(words for words in wanted if len(words) > 1)
        single = sorted({(word,) for words in wanted for word in words})
        store, matrix = self.counts.store, self.counts.matrix("word")
        parts = store.stats(self.stage)["parts"]
        picks = StoredMatrix.from_stats(store.stored(self.stage) / layout.COUNTS, parts, matrix.words, False)
        set_rows = picks.rows([self.ids[words] for words in several])
        word_rows = matrix.rows([word for (word,) in single])
        rows = {words: (set_rows, row) for row, words in enumerate(several)}
        rows |= {words: (word_rows, row) for row, words in enumerate(single)}
        of_any = dict(zip(SET_SIZES, self._set_totals[len(self.ids) :], strict=True))
        return Events(model, rows, {1: self.word_totals.sum(), **of_any})


@dataclass(frozen=True)
class Events:
    """Some words and sets, sparse until they are asked for."""

    model: Distributions
    rows: dict[WordSet, tuple[csr_array, int]]
    all_picks: dict[int, int]  # by the size of the set

    def of(self, *words: int) -> Event:
        return self.model.event(*self.rows[tuple(sorted(words))], self.all_picks[len(words)])

    def chance_rho(self, first: WordSet, second: WordSet) -> float | None:
        """The size of ρ for an equally rare perfect paraphrase: the picks, pooled and split at random."""
        own, other = (counts[[row]] for counts, row in (self.rows[first], self.rows[second]))
        pooled = own + other
        if (picks := pooled.sum()) > _MAX_POOLED_PICKS:
            return None
        sample = pooled.copy()
        sample.data = np.random.default_rng([*first, *second]).multivariate_hypergeometric(
            pooled.data, own.sum()
        )
        return rms(
            paraphrase_error(self.model.event(sample, 0, picks), self.model.event(pooled - sample, 0, picks))
        )

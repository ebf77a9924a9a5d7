"""The counts that an explanation rests on: those of its word sets, as a stage, and those of single words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.papers.explain.error_terms import Distributions, Events
from addcomp_spark.papers.explain.picks import SET_SIZES, WordSet, count_picks
from addcomp_spark.papers.explain.questions import EXPLAINED, TOO_RARE
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats, digest
from addcomp_spark.vectors.products import row_sums

_SETS = "sets"
_MIN_SMOOTHING = 1e-6


@dataclass(frozen=True)
class ExplainOptions:
    smoothing: float = 0.5  # An even mixture, as Tian's p + 1/n is.
    min_picks: int = 100  # With the default window, two words that co-occur about 20 times.
    dim: int = 200  # Of the analogies' embedding.

    def __post_init__(self) -> None:
        require_at_least("--min-picks", self.min_picks, 1)
        require_at_least("--dim", self.dim, 1)
        if not _MIN_SMOOTHING <= self.smoothing < 1:
            raise InputError(
                f"--smoothing must be from {_MIN_SMOOTHING:g} up to below 1, not {self.smoothing}."
            )


def store_sets(counts: Counts, sets: Iterable[WordSet], options: ExplainOptions) -> "SetCounts":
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
    return SetCounts(counts, name, {words: id_ for id_, words in enumerate(distinct)}, options)


@dataclass(frozen=True)
class SetCounts:
    counts: Counts
    stage: str
    ids: dict[WordSet, int]
    options: ExplainOptions

    @cached_property
    def model(self) -> Distributions:
        totals = np.concatenate([row_sums(rows) for _, rows in self.counts.matrix("word").partitions()])
        return Distributions(totals, self.options.smoothing)

    @cached_property
    def _set_totals(self) -> np.ndarray:
        return self.counts.store.table(f"{self.stage}/{_SETS}")["picks"].to_numpy()

    def picks(self, words: WordSet) -> int:
        """Σ_c C(W, c), for a set or for one word."""
        return int(self.model.totals[words[0]] if len(words) == 1 else self._set_totals[self.ids[words]])

    def status(self, *sets: WordSet) -> str:
        return EXPLAINED if min(map(self.picks, sets)) >= self.options.min_picks else TOO_RARE

    def load(self, sets: Iterable[WordSet]) -> Events:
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
        return Events(self.model, rows, {1: self.model.totals.sum(), **of_any})

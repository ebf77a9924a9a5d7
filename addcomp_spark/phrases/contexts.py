"""The contexts of phrases and of their parts, in the whole corpus and in its halves.

They are those of the scheme ``ordinary``: a word has W tokens on each side, and a phrase W − 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.finders import OccurrenceCounter
from addcomp_spark.counting.halves import Halves, in_first_half, word_halves
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matrix import CountMatrix, MemoryMatrix, StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import Counter, scan
from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.files import read_table, write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stats
from addcomp_spark.vectors.join import Triples

SCHEME = SCHEMES["ordinary"]
_UNITS_FILE = "units.parquet"


@dataclass(frozen=True)
class UnitCounts:
    """Of one word or phrase."""

    text: str
    count: int
    rows: csr_array  # in the order of ``samples``. A word's edges are empty.


@dataclass(frozen=True)
class PhraseContexts:
    """A *unit* is a word or a phrase. Their rows run on from group to group, with the phrases last."""

    units: Lexicon
    groups: Sequence[Halves]
    # For each phrase, the tokens just before its window and those just after, which its end words do see.
    edges: Sequence[CountMatrix] = ()

    @staticmethod
    def of_units(units: Sequence[UnitCounts]) -> PhraseContexts:
        """In memory, as one group."""
        lexicon = Lexicon(pa.array([unit.text for unit in units]), np.array([unit.count for unit in units]))
        whole, first, *edges = (MemoryMatrix(vstack([u.rows[[n]] for u in units], "csr")) for n in range(4))
        return PhraseContexts(lexicon, [Halves(whole, first)], edges)

    def triples(self, phrases: pa.Table) -> Triples:
        """For a table with the columns phrase, s and t."""
        phrase, s, t = (self.units.lookup(phrases[name]).astype(np.int64) for name in ("phrase", "s", "t"))
        return Triples(phrase - (len(self.units) - self.groups[-1].shape[0]), s, t)

    def unit(self, text: str) -> UnitCounts | None:
        if (unit := self.units.index(text)) < 0:
            return None
        firsts = np.cumsum([0, *(group.shape[0] for group in self.groups)])
        number = int(np.searchsorted(firsts, unit, side="right")) - 1
        group, row = self.groups[number], np.array([unit - firsts[number]])
        matrices = [group.whole, group.first, *(self.edges if " " in text else ())]
        rows = vstack([matrix.rows(row) for matrix in matrices], "csr")
        rows.resize(4, rows.shape[1])
        return UnitCounts(text, int(self.units.counts[unit]), rows)


def samples(counts: Counts, units: Lexicon) -> list[Contexts]:
    """What to count for units that are all words or all phrases: the whole, the first half, and any edges.

    The units' counts may be too high.
    """
    if " " not in units.words[0].as_py():
        whole = Contexts.of_words(units, counts.lexicon, counts.window)
        return [whole, in_first_half(whole, counts)]
    whole = Contexts.of_phrases(units.words, units.counts, counts.lexicon, counts.window)
    whole = replace(whole, min_gap=counts.window + 1)
    edges = [replace(whole, offsets={None: (offset,)}) for offset in (-counts.window, counts.window + 1)]
    return [whole, in_first_half(whole, counts), *edges]


def count_contexts(counts: Counts, phrases: pa.Table, folder: Location) -> Stats:
    """In one pass, for the phrases and their parts. The lexicon's words are left out if they are stored."""
    groups = _groups(counts, phrases)
    wanted = [samples(counts, units) for units in groups]
    counters: list[Counter] = [
        OccurrenceCounter(whole.finder, len(whole.occurrences), whole.gap) for whole, *_ in wanted
    ]
    for group, own in enumerate(wanted):
        counters += [contexts.into(folder / f"{group}-{sample}") for sample, contexts in enumerate(own)]
    results = iter(scan(counts.store, counters))
    occurrences = np.concatenate([next(results) for _ in groups])
    exact = Lexicon(pa.concat_arrays([units.words for units in groups]), occurrences)
    write_table(folder / _UNITS_FILE, exact.to_table())
    return {
        "has_own_words": word_halves(counts) is None,
        "groups": [[next(results).stats()["parts"] for _ in own] for own in wanted],
    }


def read_contexts(counts: Counts, folder: RunPath, stats: Stats) -> PhraseContexts:
    """From what ``count_contexts`` wrote and returned."""
    units, groups = Lexicon.from_table(read_table(folder / _UNITS_FILE)), []
    for group, own in enumerate(stats["groups"]):
        whole, first, *edges = (
            StoredMatrix.from_stats(folder / f"{group}-{sample}", parts, len(counts.lexicon), False)
            for sample, parts in enumerate(own)
        )
        groups.append(Halves(whole, first))
    if (words := word_halves(counts)) is None or stats["has_own_words"]:
        return PhraseContexts(units, groups, edges)
    texts = pa.concat_arrays([counts.lexicon.words, units.words])
    return PhraseContexts(
        Lexicon(texts, np.append(counts.lexicon.counts, units.counts)), [words, *groups], edges
    )


def _groups(counts: Counts, phrases: pa.Table) -> list[Lexicon]:
    """The words that have to be counted, if any, and the phrases."""
    columns = ("phrase", "count"), ("s", "count_s"), ("t", "count_t")
    every = pa.concat_tables(phrases.select(pair).rename_columns(["word", "count"]) for pair in columns)
    units = every.group_by("word", use_threads=False).aggregate([("count", "max")])
    units = pa.table({"word": units["word"], "count": units["count_max"]})
    # A join that wants only the parts, or only the frequent phrases, then reads few row groups.
    is_part = pc.is_in(units["word"], every["word"][len(phrases) :].combine_chunks())
    units = units.take(np.lexsort((units["count"], is_part)))
    is_phrase = pc.match_substring(units["word"], " ")
    words = units.filter(pc.invert(is_phrase))
    if word_halves(counts):
        words = words.filter(counts.lexicon.lookup(words["word"]) < 0)
    return [Lexicon.from_table(group) for group in (words, units.filter(is_phrase)) if len(group)]

"""Phrases of any length. Each is a word or a shorter phrase, s, followed by one more word, t.

Words and phrases are numbered together as *units*: the words from 0, and then the phrases.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from addcomp_spark.counting.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Phrases:
    """No two phrases have the same words. ``lexicon`` holds those words, and need not be the run's."""

    lexicon: Lexicon
    s: np.ndarray  # unit ids
    t: np.ndarray  # word ids

    def __len__(self) -> int:
        return len(self.s)

    @staticmethod
    def spelling(lexicon: Lexicon, wanted: Iterable[Sequence[int]]) -> tuple[Phrases, np.ndarray]:
        """The phrases with these word ids, and the id of each. Their beginnings are added as their parts."""
        units: dict[tuple[int, int], int] = {}
        ids = []
        for unit, *rest in wanted:
            for word in rest:
                unit = units.setdefault((unit, word), len(lexicon) + len(units))
            ids.append(unit - len(lexicon))
        s, t = np.array(list(units), np.int64).reshape(-1, 2).T
        return Phrases(lexicon, s, t), np.array(ids, np.int64)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of words in each phrase."""
        units = np.ones(len(self.lexicon) + len(self), np.int64)
        lengths = units[len(self.lexicon) :]
        while not np.array_equal(lengths, longer := units[self.s] + 1):
            lengths[:] = longer
        return lengths

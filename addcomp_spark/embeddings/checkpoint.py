"""Where the training of the core words ended, so that training on a grown corpus can go on from there."""

from __future__ import annotations

import json
from dataclasses import dataclass

import numpy as np

from addcomp_spark.embeddings.weighted_counts import WeightedWindow
from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.files import read_arrays, write_arrays
from addcomp_spark.storage.location import Location


@dataclass(frozen=True)
class Checkpoint:
    words: list[str]
    counts: np.ndarray
    targets: np.ndarray  # for each word
    contexts: np.ndarray  # for each column of the ``WeightedWindow``

    @staticmethod
    def read(file: RunPath) -> Checkpoint:
        arrays = read_arrays(file)
        return Checkpoint(json.loads(arrays.pop("words").tobytes()), **arrays)

    def write(self, file: Location) -> None:
        words = np.frombuffer(json.dumps(self.words).encode(), np.uint8)
        vectors = {"targets": self.targets.astype(np.float16), "contexts": self.contexts.astype(np.float16)}
        write_arrays(file, {"words": words, "counts": self.counts, **vectors})

    def start_for(self, window: WeightedWindow) -> tuple[np.ndarray, np.ndarray]:
        """The vectors of the window's rows and of its columns, with NaN for those that are new."""
        rows, size = self._rows(window), len(self.words)
        neighbours = (len(self.contexts) - size) // 2
        near = rows[: window.neighbours]
        is_known = (near >= 0) & (near < neighbours)
        sides = [np.where(is_known, near + first, -1) for first in (size, size + neighbours)]
        return _take(self.targets, rows), _take(self.contexts, np.concatenate([rows, *sides]))

    def change(self, window: WeightedWindow) -> float:
        """By what share of their tokens the counts of the window's words have moved."""
        counts, rows = window.lexicon.counts, self._rows(window)
        return float(np.abs(counts - np.where(rows < 0, 0, self.counts[rows])).sum() / counts.sum())

    def _rows(self, window: WeightedWindow) -> np.ndarray:
        rows = {word: row for row, word in enumerate(self.words)}
        return np.array([rows.get(word, -1) for word in window.lexicon.words.to_pylist()])


def _take(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.where(rows[:, None] < 0, np.nan, vectors[rows]).astype(np.float32)

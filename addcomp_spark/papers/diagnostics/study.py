"""What every check is given, and what it returns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage import layout
from addcomp_spark.vectors.products import row_sums

# A correlation, a fitted line or a deviation needs at least this many.
MIN_TARGETS = 3
_RANKS_PER_DECADE = 20


@dataclass(frozen=True)
class Study:
    counts: Counts
    seed: int = 0

    def skip_reason(self, kind: str) -> str | None:
        """Why nothing can be said about a kind of target, with the remedy."""
        if not self.counts.has(kind):
            return f"The kind {kind} is not counted. Run `addcomp count` again with it among the --kinds."
        if self.counts.store.stats(layout.targets(kind))["targets"] < MIN_TARGETS:
            return (
                f"Fewer than {MIN_TARGETS} {kind} targets reach --min-count {self.counts.min_count}. "
                "Lower it, or give a larger corpus."
            )
        return None

    def usable(self, *kinds: str) -> list[str]:
        return [kind for kind in kinds if not self.skip_reason(kind)]

    def ratios(self, kind: str, min_expected: float = 0) -> Iterator[csr_array]:
        """The probability ratios of a kind's targets, a partition at a time."""
        for _, rows in self.counts.matrix(kind).partitions():
            yield probability_ratios(rows, self.counts.lexicon.counts, min_expected)


def probability_ratios(rows: csr_array, counts: np.ndarray, min_expected: float = 0) -> csr_array:
    """X = p_i^Υ / p_i of assumption B2, or 0 where chance would give a count under ``min_expected``.

    ``counts`` are the lexicon's. A word is one context here, whatever its label.
    """
    if rows.shape[1] > len(counts):
        rows = rows[:, : len(counts)] + rows[:, len(counts) :]
    totals = np.repeat(row_sums(rows).astype(np.float64), np.diff(rows.indptr))
    products, tokens = totals * counts[rows.indices], float(counts.sum())
    # One division of whole numbers, so that equal ratios are equal floats.
    values = rows.data * tokens / products
    values[products < min_expected * tokens] = 0
    return csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


def log_spaced_ranks(last: int) -> np.ndarray:
    """From 1 to ``last``: enough ranks to draw a log-log graph, and to weigh its decades alike in a fit."""
    count = int(_RANKS_PER_DECADE * np.log10(last)) + 2
    return np.unique(np.geomspace(1, last, count).round().astype(np.int64))


def plain_table(**columns: object) -> pa.Table:
    """NaN becomes null."""
    return pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})

"""The counts of two halves of the corpus, and of the first half's own two halves.

Only the first half is counted, as two quarters. The second is what the run's counts have beyond them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, vstack

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.matrix import Part, PartWriter, StoredMatrix
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stream import share_out
from addcomp_spark.counting.summing import Buckets, sum_matrices
from addcomp_spark.counting.tally import Tally
from addcomp_spark.engine.jobs import parallelism
from addcomp_spark.engine.session import get_session
from addcomp_spark.phrases.dealing import SEED, Quarter, passage_tokens
from addcomp_spark.phrases.rows import chosen_rows
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Quarters 0 and 2, so that the passages of a long document alternate between the halves.
FIRST_HALF = {0: "quarter=0", 2: "quarter=2"}


def half_stages(counts: Counts, *kinds: str) -> list[str]:
    """One for each stage of these kinds' counts: Λ's, and then each list's."""
    return [layout.halves(k, batch) for k in kinds for batch in range(len(counts.stages(k, listed=True)))]


def store_halves(counts: Counts, kinds: tuple[str, ...], spark: SparkSession | None) -> None:
    for kind in kinds:
        for name, source in zip(half_stages(counts, kind), counts.stages(kind, listed=True), strict=True):
            _store_batch(counts, kind, name, source, spark)


def _store_batch(counts: Counts, kind: str, name: str, source: str, spark: SparkSession | None) -> None:
    parts = [Part(**part) for part in counts.store.stats(source)["parts"]]

    def build(folder: Location) -> Stats:
        return {
            quarter: _count(get_session(spark), counts, kind, parts, number, folder / quarter)
            if parts
            else []
            for number, quarter in FIRST_HALF.items()
        }

    listed = "" if source == layout.counts(kind) else "listed "
    title = f"Counting {listed}{kind} contexts in half of the corpus"
    counts.store.ensure(Stage(name, title, {"seed": SEED}, [source], is_quiet=not parts), build)


def _count(
    spark: SparkSession, counts: Counts, kind: str, parts: list[Part], number: int, folder: Location
) -> list[dict]:
    """One quarter, in the same partitions as the whole, so that they subtract file by file."""
    first, lexicon = parts[0].first, counts.lexicon
    targets = counts.targets(kind, listed=True).take(np.arange(first, parts[-1].stop))
    tally = Tally.of_kind(KINDS[kind], lexicon, targets, counts.window)
    buckets = Buckets([(p.first - first, p.stop - first) for p in parts], counts.matrix(kind).shape[1])
    select = Quarter(number, lexicon, passage_tokens(counts.tokens))
    shares = share_out(stored_blocks(counts.store), parallelism(spark), select)
    writer = PartWriter.into(folder, len(lexicon), KINDS[kind].is_labelled, first)
    written = sum_matrices(spark, shares, partial(tally.rows, buckets=buckets), buckets, writer.write)
    return writer.commit(written).stats()["parts"]


@dataclass(frozen=True)
class Halves:
    """Two disjoint halves: of the corpus, or with ``within_first`` of its first half alone."""

    counts: Counts
    within_first: bool = False

    def cells(self, kind: str) -> int:
        """The most cells that the two halves have together."""
        return sum(matrix.cells for matrix in self._matrices(kind))

    def rows(self, kind: str, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, csr_array]]:
        """For each partition, the sorted ids ``wanted`` that it holds, and two rows of counts for each."""
        for read in zip(*(chosen_rows(matrix, wanted) for matrix in self._matrices(kind)), strict=True):
            ids = read[0][0]
            turns = np.arange(2 * len(ids)).reshape(2, -1).T.ravel()
            yield ids, _stacked(*(rows for _, rows in read))[turns]

    def _matrices(self, kind: str) -> list[StoredMatrix]:
        """The two quarters, and the whole if it is needed."""
        whole = self.counts.matrix(kind, listed=True)
        quarters = [
            replace(whole, folder=self.counts.store.root, parts=list(self._parts(kind, name)))
            for name in FIRST_HALF.values()
        ]
        return quarters if self.within_first else [*quarters, whole]

    def _parts(self, kind: str, quarter: str) -> Iterator[Part]:
        for stage in half_stages(self.counts, kind):
            for part in self.counts.store.stats(stage)[quarter]:
                yield replace(Part(**part), file=f"{stage}/{quarter}/{part['file']}")


def _stacked(one: csr_array, other: csr_array, whole: csr_array | None = None) -> csr_array:
    if whole is not None:
        one = one + other
        other = whole - one
    return vstack([one, other], format="csr")

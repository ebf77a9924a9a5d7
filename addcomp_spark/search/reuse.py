"""What an update takes from the run's earlier index, so that it works only on the blocks that changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from addcomp_spark import __version__
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search.buckets import Bucket
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.rules import Rules


class BlockTask(NamedTuple):
    number: int
    part: IndexPart
    continued: pa.Table  # the ids and titles of the documents that start in an earlier block
    is_removed: bool = False  # Then it is a block of the earlier run, whose counts are taken away.


def block_tasks(store: RunStore) -> list[BlockTask]:
    documents = Documents(store)
    return [
        BlockTask(number, part, documents.take(part.continued).select(["id", "title"]))
        for number, part in enumerate(documents.parts)
    ]


def block_keys(store: RunStore, tasks: Sequence[BlockTask], table: RetrievalTable, rules: Rules) -> list[str]:
    """For each block, a hash of all that its postings and vectors depend on, which its number is not."""
    of_table = xxhash.xxh3_64(repr((__version__, version("PyStemmer"), rules, table.forms)).encode())
    for array in table.form_rows.astype(np.int32), table.vectors.codes, table.vectors.scales:
        of_table.update(array.tobytes())
    checksums, keys = store.manifest.checksums(), []
    for task, name in zip(tasks, store.stats(layout.TOKENS)["blocks"], strict=True):
        files = f"{layout.TOKENS}/{name}", f"{layout.DOCUMENTS}/{layout.part(task.number)}"
        sources = of_table.hexdigest(), *map(checksums.get, files), task.continued.to_pylist()
        keys.append(xxhash.xxh3_64_hexdigest(repr(sources).encode()))
    return keys


@dataclass(frozen=True)
class EarlierIndex:
    folder: Stored
    buckets: int
    passages: list[int]  # for each of its blocks
    kept: dict[int, int]  # from a block's new number to its number here

    @staticmethod
    def of(earlier: RunStore, keys: Sequence[str]) -> EarlierIndex | None:
        """``keys`` are those of the new blocks. It is None if indexing them all is less work."""
        if not (earlier.has(layout.SEARCH) and earlier.has(layout.DOCUMENTS)):
            return None
        stats = earlier.stats(layout.SEARCH)
        numbers = {key: number for number, key in enumerate(stats.get("block_keys", []))}
        kept = {number: numbers.pop(key) for number, key in enumerate(keys) if key in numbers}
        if len(kept) <= len(numbers):
            return None
        return EarlierIndex(earlier.stored(layout.SEARCH), stats["buckets"], stats["block_passages"], kept)

    def removals(self, earlier: RunStore) -> list[BlockTask]:
        kept = set(self.kept.values())
        return [task._replace(is_removed=True) for task in block_tasks(earlier) if task.number not in kept]

    def bucket(self, number: int, first_passages: np.ndarray) -> Bucket:
        """With the postings of the kept blocks. ``first_passages`` has an entry for each new block."""
        numbers = [np.full(size, -1, np.int32) for size in self.passages]
        for new, old in self.kept.items():
            numbers[old][:] = first_passages[new] + np.arange(self.passages[old])
        return Bucket.read(self.folder, number).renumbered(np.concatenate(numbers))

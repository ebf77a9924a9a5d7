"""What an update takes from the run's earlier index, so that it works only on the new blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

import pyarrow as pa
import xxhash

from addcomp_spark import __version__
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.rules import Rules


class BlockTask(NamedTuple):
    number: int
    part: IndexPart
    continued: pa.Table  # the ids and titles of the documents that start in an earlier block


def block_tasks(store: RunStore) -> list[BlockTask]:
    documents = Documents(store)
    return [
        BlockTask(number, part, documents.take(part.continued).select(["id", "title"]))
        for number, part in enumerate(documents.parts)
    ]


def block_keys(store: RunStore, tasks: Sequence[BlockTask], table: RetrievalTable, rules: Rules) -> list[str]:
    """For each block, a hash of all that its postings and vectors depend on."""
    of_table = xxhash.xxh3_64(repr((__version__, version("PyStemmer"), rules, table.forms)).encode())
    for array in table.form_rows.astype("int32"), table.vectors.codes, table.vectors.scales:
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
    passages: list[int]  # for each of its blocks, which are the first blocks now

    @staticmethod
    def of(earlier: RunStore, keys: list[str]) -> EarlierIndex | None:
        """``keys`` are those of the blocks now. It is None unless all the earlier ones are as they were."""
        stats = earlier.stats(layout.SEARCH) if earlier.has(layout.SEARCH) else {}
        earlier_keys = stats.get("block_keys")
        if not earlier_keys or earlier_keys != keys[: len(earlier_keys)]:
            return None
        return EarlierIndex(earlier.stored(layout.SEARCH), stats["buckets"], stats["block_passages"])

"""A run's documents, by their numbers: their fields and their text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import Sentence, stored_blocks
from addcomp_spark.documents import conditions
from addcomp_spark.documents.parts import IndexPart, StoredIndexPart
from addcomp_spark.engine.placement import SEARCHING, choose_engine
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

Result = TypeVar("Result")
# An SQL condition, or for each field the value or values that it may have.
Where: TypeAlias = str | Mapping[str, Any] | None

STANDARD_COLUMNS = "id", "title", "source", "tokens"


class Documents:
    """A document's number is its row in documents/. A run that lacks that table derives it as it is read."""

    def __init__(self, store: RunStore) -> None:
        self.store = store
        self.parts: Sequence[IndexPart]
        if store.has(layout.DOCUMENTS):
            self.parts = _stored_parts(store)
        else:
            from addcomp_spark.documents.deriving import derive_parts  # It imports every reader of files.

            self.parts = derive_parts(store)
            progress.log.info(
                "%s was stored without an index, and knows its documents only by their titles and files. "
                "Count the corpus into a new run to have their ids and fields.",
                store.root,
            )

    def __len__(self) -> int:
        return self.parts[-1].documents.stop

    @cached_property
    def schema(self) -> pa.Schema:
        return self.parts[0].table().schema

    @cached_property
    def tokens(self) -> np.ndarray:
        """For each document."""
        return self.table(["tokens"])["tokens"].to_numpy()

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return pa.concat_tables(part.table(columns) for part in self.parts)

    def take(self, numbers: Iterable[int]) -> pa.Table:
        """These rows of the table, in this order. It reads only the parts that hold them."""
        distinct, order = np.unique(np.fromiter(numbers, np.int64), return_inverse=True)
        tables = []
        for part in self.parts:
            first, stop = np.searchsorted(distinct, [part.documents.start, part.documents.stop])
            if first < stop:
                tables.append(part.table().take(distinct[first:stop] - part.documents.start))
        return pa.concat_tables(tables).take(order) if tables else self.schema.empty_table()

    def rows(self, numbers: Iterable[int]) -> list[dict[str, Any]]:
        return self.take(numbers).to_pylist()

    def select(self, where: Where) -> np.ndarray:
        """A boolean mask of the documents that meet the condition. A mapping never becomes SQL."""
        if where is None:
            return np.ones(len(self), bool)
        if isinstance(where, str):
            return conditions.meeting(self._table_for(where), where, self.schema)
        conditions.require_fields(where, self.schema)
        return conditions.having(self.table(list(where) or ["id"]), where)

    def evaluate(self, expression: str) -> pa.ChunkedArray:
        """For each document, the value of a field or of an SQL expression."""
        if expression in self.schema.names:
            return self.table([expression])[expression]
        return conditions.evaluate(self._table_for(expression), expression, self.schema)

    def sentences(self, number: int, start: int = 0, stop: int | None = None) -> list[Sentence]:
        """A document's sentences as they were written, or a slice of them."""
        blocks = [
            replace(part.block, sections=part.index().documents == number).read_text()
            for part in self.parts
            if number in part.documents or number in part.continued
        ]
        blocks = [block for block in blocks if len(block.tokens)]
        blocks.sort(key=lambda block: block.records["chunk"][block.record_ids[0]].as_py())
        found = [(block, index) for block in blocks for index in range(len(block.sentence_lengths))]
        return [block.sentence(index) for block, index in found[start:stop]]

    def map(
        self, work: Callable[[IndexPart], Result], parts: Sequence[IndexPart] | None = None
    ) -> list[Result]:
        """Work that finds little in each part: on the driver's threads, or in tasks on a cluster."""
        parts = self.parts if parts is None else parts
        engine = choose_engine(self.store.engine, SEARCHING, sum(part.block.tokens for part in parts))
        return engine.map(parts, work) if parts else []

    def _table_for(self, expression: str) -> pa.Table:
        """With the columns that the expression may name."""
        text = expression.casefold().replace('""', '"')
        return self.table([name for name in self.schema.names if name.casefold() in text] or ["tokens"])


def _stored_parts(store: RunStore) -> list[StoredIndexPart]:
    folder, stats = store.stored(layout.DOCUMENTS), store.stats(layout.DOCUMENTS)["parts"]
    parts, first = [], 0
    for number, (block, own) in enumerate(zip(stored_blocks(store), stats, strict=True)):
        files = folder / layout.part(number), folder / layout.index_part(number)
        parts.append(StoredIndexPart(block, range(first, first + own["documents"]), own["continued"], *files))
        first += own["documents"]
    return parts

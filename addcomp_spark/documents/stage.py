"""The stage `documents`, which tasks write while they have each block in memory for another count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
import xxhash

from addcomp_spark import progress
from addcomp_spark.counting.scan import CountedStage, Counter
from addcomp_spark.counting.shards import Shard
from addcomp_spark.documents.deriving import DerivedIndexPart, derive_parts
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats


class _Written(NamedTuple):
    number: int
    table_file: str
    index_file: str
    with_metadata: int


def documents_stage(store: RunStore) -> CountedStage:
    def counters(folder: Location) -> list[Counter]:
        metadata = store.table(layout.METADATA) if store.has(layout.METADATA) else None
        return [_Indexer(derive_parts(store, metadata), TaskFolder(folder), metadata is not None)]

    needs = [layout.TOKENS, *store.stages(layout.METADATA)]
    stage = Stage(layout.DOCUMENTS, "Indexing the documents", needs=needs)
    return CountedStage(stage, counters, lambda _, results: results[0])


def store_metadata(store: RunStore, table: pa.Table) -> None:
    """It is a stage of its own, so that it outlasts a recount. Another table takes its place."""

    def build(folder: Location) -> Stats:
        if not derive_parts(store, table)[0].metadata:
            raise InputError(
                "No column of the metadata is called id, or holds the names of the corpus's files. "
                f"Its columns are {some_of(table.column_names[2:])}."
            )
        write_table(folder / layout.part(0), table)
        return {"rows": len(table)}

    checksum = xxhash.xxh3_64_hexdigest(repr(table.to_pydict()).encode())
    stage = Stage(layout.METADATA, "Storing the metadata", {"checksum": checksum}, is_quiet=True)
    store.ensure(stage, build, overwrite=True)


@dataclass(frozen=True)
class _Indexer:
    parts: Sequence[DerivedIndexPart]
    output: TaskFolder
    has_metadata: bool

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[list[_Written]]:
        numbers = {part.block: number for number, part in enumerate(self.parts)}
        written = []
        for stored, block in zip(shard.stored, shard.blocks, strict=True):
            part = self.parts[numbers[stored]]
            table, with_metadata = part.joined_table()
            write_table(table_file := self.output.new_file(), table)
            part.index(block).write(index_file := self.output.new_file())
            written.append(_Written(numbers[stored], table_file.name, index_file.name, with_metadata))
        yield written

    def add(self, bucket: int, pieces: Iterator[list[_Written]]) -> list[_Written]:
        return list(chain.from_iterable(pieces))

    def finish(self, totals: list[list[_Written]]) -> Stats:
        [written] = totals
        tables = [(each.table_file, layout.part(each.number)) for each in written]
        self.output.commit(tables + [(each.index_file, layout.index_part(each.number)) for each in written])
        documents = self.parts[-1].documents.stop
        missing = documents - sum(each.with_metadata for each in written)
        if missing and self.has_metadata:
            progress.log.warning("The metadata has no row for %s", f"{missing:,} of {documents:,} documents")
        parts = [{"documents": len(part.documents), "continued": part.continued} for part in self.parts]
        return {"documents": documents, "parts": parts}

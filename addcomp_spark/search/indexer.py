"""Tasks encode the passages of a block, and a shuffle gathers each stem's postings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.block_files import write_columns
from addcomp_spark.corpus.blocks import TextBlock
from addcomp_spark.counting.stemmed import hashes_of
from addcomp_spark.embeddings.stored import to_column
from addcomp_spark.glossary.acronyms import block_definitions
from addcomp_spark.glossary.tallies import split
from addcomp_spark.glossary.written import matches
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search import index
from addcomp_spark.search.acronyms import CAPITALS
from addcomp_spark.search.buckets import Bucket
from addcomp_spark.search.passages import BlockPassages
from addcomp_spark.search.reuse import BlockTask, EarlierIndex
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.files import write_table
from addcomp_spark.text.rules import Rules

# The name under which a task wrote a file, and the file's name in the stage.
Rename = tuple[str, str]
# Vectors gain nothing from any of these.
_PLAIN_PARQUET = {"use_dictionary": False, "compression": "none", "write_statistics": ["id", "passage"]}


class _Piece(NamedTuple):
    """What one block has for one bucket."""

    block: int
    passages: int
    content: Bucket | None  # None if the earlier index holds it
    written: list[Rename]


class IndexedBucket(NamedTuple):
    written: list[Rename]
    passages: list[int]  # for each block
    definitions: pa.Table
    in_capitals: list[str]


@dataclass(frozen=True)
class Indexer:
    table: RetrievalTable
    known: pa.Table  # each ``form`` of the table, with its ``stem``
    rules: Rules
    buckets: int
    output: TaskFolder
    earlier: EarlierIndex | None = None

    def scatter(self, task: BlockTask) -> Iterator[tuple[int, _Piece]]:
        if self.earlier and task.number < len(self.earlier.passages):
            written = self._copy_block(task.number, self.earlier.folder)
            size = self.earlier.passages[task.number]
            for bucket in range(self.buckets):
                yield bucket, _Piece(task.number, size, None, [] if bucket else written)
            return
        owners = task.part.index().documents
        fields = pa.concat_tables([task.continued, task.part.table(["id", "title"])])
        numbers = pa.array([*task.part.continued, *task.part.documents], pa.int64())
        fields = fields.take(pc.index_in(owners, numbers))
        block = task.part.block.read_text()
        passages = BlockPassages.of(block, fields["title"].to_pylist(), self.rules, self.known)
        written = self._write_block(task.number, passages, owners, fields["id"])
        for bucket, content in enumerate(self._split(block, passages)):
            yield bucket, _Piece(task.number, len(passages.sections), content, [] if bucket else written)

    def gather(self, bucket: int, received: Iterator[_Piece]) -> IndexedBucket:
        """Passages are numbered through all the blocks."""
        pieces = sorted(received, key=lambda piece: piece.block)
        sizes = [piece.passages for piece in pieces]
        firsts = np.cumsum([0, *sizes])
        parts = [Bucket.read(self.earlier.folder, bucket)] if self.earlier else []
        parts += [piece.content.shifted(int(firsts[piece.block])) for piece in pieces if piece.content]
        merged = Bucket.merged(parts)
        written = [self._write(folder, bucket, columns) for folder, columns in merged.files().items()]
        written += chain.from_iterable(piece.written for piece in pieces)
        return IndexedBucket(written, sizes, merged.definitions, merged.in_capitals())

    def _split(self, block: TextBlock, passages: BlockPassages) -> Iterator[Bucket]:
        stems, form_stems = passages.words.stems, passages.words.form_stems
        homes = (hashes_of(stems) % self.buckets).astype(np.uint16)
        # The columns of each bucket's stems follow one another.
        order = np.argsort(homes, kind="stable")
        firsts = np.searchsorted(homes[order], np.arange(self.buckets + 1))
        postings = passages.postings(np.argsort(order)[form_stems], len(stems)).tocsc()
        has_capitals = matches(block.spellings, CAPITALS)
        forms = split(passages.form_table(block, has_capitals), homes[form_stems], self.buckets)
        pairs = block_definitions(block, has_capitals)
        pairs = pairs.filter(matches(pairs["acronym"], CAPITALS))
        definitions = split(pairs.drop_columns("hash"), pairs["hash"].to_numpy() % self.buckets, self.buckets)
        for bucket in range(self.buckets):
            first, stop = firsts[bucket : bucket + 2]
            starts = postings.indptr[first : stop + 1]
            cells = postings.indices[starts[0] : starts[-1]], postings.data[starts[0] : starts[-1]]
            own_stems = stems.take(order[first:stop])
            yield Bucket(forms[bucket], definitions[bucket], own_stems, np.diff(starts), *cells)

    def _write_block(
        self, number: int, passages: BlockPassages, owners: np.ndarray, ids: pa.ChunkedArray
    ) -> list[Rename]:
        vectors, sections = passages.vectors(self.table, self.known["form"]), passages.sections
        narrow = QuantizedVectors.of(vectors)
        codes = {"codes": narrow.codes.ravel(), "scales": narrow.scales}
        columns = {"sections": sections, "starts": passages.starts, "stops": passages.stops}
        columns |= {"documents": owners[sections], "lengths": passages.lengths()}
        return [
            self._write_vectors(number, ids.take(sections), to_column(vectors)),
            self._write(index.CODES, number, codes, compress=False),
            self._write(index.PASSAGES, number, columns),
        ]

    def _copy_block(self, number: int, source: Stored) -> list[Rename]:
        names = [index.file_name(folder, number) for folder in (index.CODES, index.PASSAGES)]
        return [self._copy(source / name, name) for name in (_vectors_name(number), *names)]

    def _write_vectors(self, number: int, ids: pa.ChunkedArray, vectors: pa.Array) -> Rename:
        table = pa.table({"id": ids, "passage": (number << 32) + np.arange(len(ids)), "vector": vectors})
        write_table(file := self.output.new_file(), table, **_PLAIN_PARQUET)
        return file.name, _vectors_name(number)

    def _write(self, folder: str, number: int, columns: dict[str, Any], *, compress: bool = True) -> Rename:
        write_columns(file := self.output.new_file(), columns, compress=compress)
        return file.name, index.file_name(folder, number)

    def _copy(self, source: Stored, name: str) -> Rename:
        (file := self.output.new_file()).write_bytes(source.read_bytes())
        return file.name, name


def _vectors_name(number: int) -> str:
    return f"{index.VECTORS}/{layout.part(number)}"

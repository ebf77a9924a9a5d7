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
from addcomp_spark.counting.stemmed import hashes_of, ranges
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.embeddings.stored import to_column
from addcomp_spark.glossary.acronyms import block_definitions
from addcomp_spark.glossary.tallies import grouped, split
from addcomp_spark.glossary.written import matches
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search import index
from addcomp_spark.search.acronyms import CAPITALS
from addcomp_spark.search.passages import BlockPassages
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.files import write_table
from addcomp_spark.text.rules import Rules

# The name under which a task wrote a file, and the file's name in the stage.
Renames = list[tuple[str, str]]


class _Piece(NamedTuple):
    """What one block has for one bucket."""

    block: int
    passages: int
    forms: pa.Table
    stems: pa.Table  # each ``stem``, with the number of its ``postings``
    holders: np.ndarray  # for each posting, a passage of the block
    values: np.ndarray  # for each posting
    definitions: pa.Table
    written: Renames


class IndexedBucket(NamedTuple):
    written: Renames
    passages: int  # of all blocks
    definitions: pa.Table
    in_capitals: list[str]  # the stems that are mostly written like acronyms


@dataclass(frozen=True)
class Indexer:
    table: RetrievalTable
    rules: Rules
    buckets: int
    output: TaskFolder

    def scatter(self, item: tuple[int, IndexPart, pa.Table]) -> Iterator[tuple[int, _Piece]]:
        number, part, continued = item
        owners = part.index().documents
        fields = pa.concat_tables([continued, part.table(["id", "title"])])
        numbers = pa.array([*part.continued, *part.documents], pa.int64())
        fields = fields.take(pc.index_in(owners, numbers))
        block = part.block.read_text()
        passages = BlockPassages.of(block, fields["title"].to_pylist(), self.rules)
        written = self._write_block(number, passages, owners, fields["id"])
        stems = passages.words.stems
        homes = hashes_of(stems) % self.buckets
        # The columns of each bucket's stems follow one another.
        columns = np.argsort(np.argsort(homes, kind="stable"))
        postings = passages.postings(columns[passages.words.form_stems], len(stems)).tocsc()
        sized = pa.table({"stem": stems, "postings": np.diff(postings.indptr)[columns]})
        has_capitals = matches(block.spellings, CAPITALS)
        form_table = passages.form_table(block, has_capitals)
        forms = split(form_table, homes[passages.words.form_stems], self.buckets)
        pairs = block_definitions(block, has_capitals)
        pairs = pairs.filter(matches(pairs["acronym"], CAPITALS))
        definitions = split(pairs, pairs["hash"].to_numpy() % self.buckets, self.buckets)
        stop = 0
        for bucket, own_stems in enumerate(split(sized, homes, self.buckets)):
            start, stop = stop, stop + own_stems["postings"].to_numpy().sum()
            words = forms[bucket], own_stems
            cells = postings.indices[start:stop], postings.data[start:stop]
            own_written = [] if bucket else written
            yield bucket, _Piece(number, postings.shape[0], *words, *cells, definitions[bucket], own_written)

    def gather(self, bucket: int, received: Iterator[_Piece]) -> IndexedBucket:
        """Passages are numbered through all the blocks."""
        pieces = sorted(received, key=lambda piece: piece.block)
        firsts = np.cumsum([0, *(piece.passages for piece in pieces)])
        sized = pa.concat_tables(piece.stems for piece in pieces)
        stems, lengths = sized["stem"].combine_chunks().dictionary_encode(), sized["postings"].to_numpy()
        by_stem = np.argsort(stems.indices.to_numpy(), kind="stable")
        order = ranges((np.cumsum(lengths) - lengths)[by_stem], lengths[by_stem])
        holders = np.concatenate([piece.holders + int(firsts[n]) for n, piece in enumerate(pieces)])
        postings = {
            "lengths": np.bincount(stems.indices.to_numpy(), lengths).astype(np.int64),
            "passages": holders[order],
            "counts": np.concatenate([piece.values for piece in pieces])[order],
        }
        forms = pa.concat_tables(piece.forms for piece in pieces).filter(pc.field("count") > 0)
        forms = grouped(forms, ["form", "stem"])
        rows = pc.index_in(forms["stem"], stems.dictionary).to_numpy()
        words = {"forms": forms["form"].combine_chunks(), "counts": forms["count"].to_numpy()}
        words |= {"stems": stems.dictionary, "rows": rows}
        written = [self._write(index.POSTINGS, bucket, postings), self._write(index.WORDS, bucket, words)]
        in_capitals = np.flatnonzero(np.bincount(rows, forms["capitals"].to_numpy()) > 0)
        definitions = pa.concat_tables(piece.definitions for piece in pieces)
        return IndexedBucket(
            [*written, *chain.from_iterable(piece.written for piece in pieces)],
            int(firsts[-1]),
            grouped(definitions, ["hash", "acronym", "long_form"]),
            stems.dictionary.take(in_capitals).to_pylist(),
        )

    def _write_block(
        self, number: int, passages: BlockPassages, owners: np.ndarray, ids: pa.ChunkedArray
    ) -> Renames:
        vectors, sections = passages.vectors(self.table), passages.sections
        keys = (number << 32) + np.arange(len(sections))
        public = pa.table({"id": ids.take(sections), "passage": keys, "vector": to_column(vectors)})
        write_table(file := self.output.new_file(), public, use_dictionary=False, compression="none")
        narrow = QuantizedVectors.of(vectors)
        positions = {"sections": sections, "starts": passages.starts, "stops": passages.stops}
        sizes = {
            "documents": owners[sections],
            "lengths": passages.lengths(),
        }
        return [
            (file.name, f"{index.VECTORS}/{layout.part(number)}"),
            self._write(index.PASSAGES, number, positions | sizes),
            self._write(
                index.CODES, number, {"codes": narrow.codes.ravel(), "scales": narrow.scales}, compress=False
            ),
        ]

    def _write(
        self, folder: str, number: int, columns: dict[str, Any], *, compress: bool = True
    ) -> tuple[str, str]:
        write_columns(file := self.output.new_file(), columns, compress=compress)
        return file.name, index.file_name(folder, number)

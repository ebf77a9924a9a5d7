"""The stage `search`. Tasks encode the passages of a block, and a shuffle gathers each stem's postings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from addcomp_spark.corpus.block_files import write_columns
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.stemmed import hashes_of
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.passage_sample import PassageSampler
from addcomp_spark.embeddings.retrieval import train_retrieval
from addcomp_spark.embeddings.stored import DEFAULT_NAME, to_column
from addcomp_spark.engine.placement import INDEXING, choose_engine
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search import index
from addcomp_spark.search.indexing import BlockPassages
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.text.rules import Rules

# A query reads one bucket for each of its stems.
_TOKENS_PER_BUCKET, _MAX_BUCKETS = 2_000_000, 256
# The name under which a task wrote a file, and the file's name in the stage.
Renames = list[tuple[str, str]]


def store_search(store: RunStore, earlier: RunStore | None = None) -> Stats:
    """``earlier`` is the run as it was before an update."""
    stage = Stage(layout.SEARCH, "Encoding the documents for search", needs=index.needed_stages(store))
    return store.ensure(stage, partial(_build, store, earlier))


def _retrieval_table(store: RunStore, earlier: RunStore | None) -> RetrievalTable:
    """That of the default embedding. For a run that lacks it, one is trained here."""
    if index.has_retrieval_table(store) and (table := open_model(store, DEFAULT_NAME).data.retrieval):
        return table
    tokens, language = store.stats(layout.TOKENS)["tokens"], run_rules(store).rules.language
    old_table, unchanged = None, 0
    if earlier and earlier.has(layout.SEARCH):
        sizes = tokens, earlier.stats(layout.TOKENS)["tokens"]
        old_table, unchanged = index.read_retrieval_table(earlier), min(sizes) / max(sizes)
    [sample] = scan(store, [PassageSampler(tokens)], is_light=True)
    with threadpool_limits(1, "blas"):  # Otherwise the vectors would depend on the number of cores.
        return train_retrieval(sample, language, 0, (), old_table, unchanged)


def _build(store: RunStore, earlier: RunStore | None, folder: Location) -> Stats:
    documents, rules = Documents(store), run_rules(store).rules
    tokens, table = store.stats(layout.TOKENS)["tokens"], _retrieval_table(store, earlier)
    buckets = min(1 + tokens // _TOKENS_PER_BUCKET, _MAX_BUCKETS)
    indexer = _Indexer(table, rules, buckets, TaskFolder(folder))
    blocks = [
        (number, part, documents.take(part.continued).select(["id", "title"]))
        for number, part in enumerate(documents.parts)
    ]
    engine = choose_engine(store.engine, INDEXING, tokens)
    results = engine.map_shuffle(blocks, indexer.scatter, buckets, indexer.gather)
    for name in index.FOLDERS:
        (folder / name).make_folder()
    indexer.output.commit(chain.from_iterable(renames for renames, _ in results))
    index.write_retrieval_table(folder, table)
    return {"passages": results[0][1], "dim": table.vectors.dim, "buckets": buckets}


class _Piece(NamedTuple):
    """What one block has for one bucket."""

    block: int
    passages: int
    forms: pa.Table
    stems: pa.Array
    lengths: np.ndarray  # for each stem, the number of its postings
    holders: np.ndarray  # for each posting, a passage of the block
    values: np.ndarray  # for each posting
    written: Renames


@dataclass(frozen=True)
class _Indexer:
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
        passages = BlockPassages.of(part.block.read(), fields["title"].to_pylist(), self.rules)
        written = self._write_block(number, passages, owners, fields["id"])
        by_stem, forms = passages.postings().tocsc(), passages.forms()
        stems = pa.array(passages.words.stems, pa.string())
        of_stems = hashes_of(stems) % self.buckets
        for bucket in range(self.buckets):
            is_own = of_stems == bucket
            own = by_stem[:, is_own]
            postings = np.diff(own.indptr), own.indices, own.data
            words = forms.filter(is_own[passages.words.form_stems]), stems.filter(is_own)
            yield bucket, _Piece(number, own.shape[0], *words, *postings, [] if bucket else written)

    def gather(self, bucket: int, received: Iterator[_Piece]) -> tuple[Renames, int]:
        """Passages are numbered through all the blocks. The result has their number."""
        pieces = sorted(received, key=lambda piece: piece.block)
        firsts = np.cumsum([0, *(piece.passages for piece in pieces)])
        stems = pa.concat_arrays([piece.stems for piece in pieces]).dictionary_encode()
        rows = np.repeat(stems.indices.to_numpy(), np.concatenate([piece.lengths for piece in pieces]))
        holders = np.concatenate([piece.holders + firsts[n] for n, piece in enumerate(pieces)])
        order = np.argsort(rows, kind="stable")
        postings = {
            "lengths": np.bincount(rows, minlength=len(stems.dictionary)),
            "passages": holders[order].astype(np.min_scalar_type(firsts[-1])),
            "counts": np.concatenate([piece.values for piece in pieces])[order],
        }
        forms = pa.concat_tables(piece.forms for piece in pieces).filter(pc.field("count") > 0)
        forms = forms.group_by(["form", "stem"], use_threads=False).aggregate([("count", "sum")])
        words = {"forms": forms["form"].combine_chunks(), "counts": forms["count_sum"].to_numpy()}
        words |= {"stems": stems.dictionary, "rows": pc.index_in(forms["stem"], stems.dictionary).to_numpy()}
        written = [self._write(index.POSTINGS, bucket, postings), self._write(index.WORDS, bucket, words)]
        return [*written, *chain.from_iterable(piece.written for piece in pieces)], int(firsts[-1])

    def _write_block(
        self, number: int, passages: BlockPassages, owners: np.ndarray, ids: pa.ChunkedArray
    ) -> Renames:
        vectors, sections = passages.vectors(self.table), passages.sections
        keys = (number << 32) + np.arange(len(sections))
        public = pa.table({"id": ids.take(sections), "passage": keys, "vector": to_column(vectors)})
        write_table(file := self.output.new_file(), public, use_dictionary=False, compression="none")
        narrow = QuantizedVectors.of(vectors)
        positions = {"sections": sections, "starts": passages.starts, "stops": passages.stops}
        sizes = {"documents": owners[sections], "lengths": passages.form_counts.sum(axis=1, dtype=np.int64)}
        return [
            (file.name, f"{index.VECTORS}/{layout.part(number)}"),
            self._write(index.PASSAGES, number, positions | sizes),
            self._write(index.CODES, number, {"codes": narrow.codes.ravel(), "scales": narrow.scales}),
        ]

    def _write(self, folder: str, number: int, columns: dict[str, Any]) -> tuple[str, str]:
        write_columns(file := self.output.new_file(), columns)
        return file.name, index.file_name(folder, number)

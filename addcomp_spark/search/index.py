"""Reading the stage `search`. Each part is read when it is first needed, and then kept."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from addcomp_spark.corpus.block_files import read_columns, write_columns
from addcomp_spark.embeddings.stored import DEFAULT_NAME, stage_name
from addcomp_spark.errors import InputError
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.model.spelling import alphabet_of
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

MAX_PASSAGES = 5_000_000
# The low half of a posting's 32 bits is a count. Each bit of the high half marks a stretch of the passage.
MAX_COUNT = 0xFFFF
STRETCHES = 16
# Each of these folders has a file for each block. The first is public Parquet.
BLOCK_FOLDERS = VECTORS, PASSAGES, CODES = "vectors", "_passages", "_codes"
# And these have one for each bucket. Only an update reads the last.
BUCKET_FOLDERS = WORDS, POSTINGS, DEFINITIONS = "_words", "_postings", "_definitions"
# A copy of the model's, so that a search does not load the rest of the model.
_TABLE = "_table.arrow"
ACRONYMS = "_acronyms.arrow"
# A row for each acronym and long form: its first stem, all its stems with spaces between, what it stands for,
# and the spelling that a query must have if that matters.
ACRONYM_COLUMNS = "first_stem", "stems", "equivalent", "spelling"
_PASSAGE_COLUMNS = "documents", "lengths", "sections", "starts", "stops"


def needed_stages(store: RunStore) -> list[str]:
    embedding = [stage_name(DEFAULT_NAME)] if has_retrieval_table(store) else []
    return [layout.TOKENS, *store.stages(layout.DOCUMENTS), *embedding]


def has_retrieval_table(store: RunStore) -> bool:
    """Whether the default embedding has one."""
    return store.has(stage_name(DEFAULT_NAME)) and "stems" in store.stats(stage_name(DEFAULT_NAME))


def file_name(folder: str, number: int) -> str:
    return f"{folder}/{number:05}.arrow"


def read(stage: Stored, folder: str, number: int, *columns: str) -> dict[str, Any]:
    """Some columns of a block or of a bucket."""
    return _read_file(stage, file_name(folder, number), *columns)


def write_retrieval_table(folder: Location, table: RetrievalTable) -> None:
    forms = {"forms": pa.array(table.forms, pa.string()), "rows": table.form_rows}
    vectors = {"codes": table.vectors.codes.ravel(), "scales": table.vectors.scales}
    write_columns(folder / _TABLE, forms | vectors)


def read_retrieval_table(store: RunStore) -> RetrievalTable:
    own = _read_file(store.stored(layout.SEARCH), _TABLE, "forms", "rows", "codes", "scales")
    codes = own["codes"].reshape(-1, store.stats(layout.SEARCH)["dim"])
    vectors = QuantizedVectors(codes, np.asarray(own["scales"]))
    return RetrievalTable(own["forms"].to_pylist(), own["rows"], vectors)


def read_acronyms(store: RunStore) -> pa.Table:
    return pa.table(_read_file(store.stored(layout.SEARCH), ACRONYMS, *ACRONYM_COLUMNS))


class SearchIndex:
    """Passages are numbered through the blocks, and stems through the buckets."""

    def __init__(self, store: RunStore) -> None:
        self._stats = store.require(layout.SEARCH, "Any `addcomp search` of the run adds it.").stats
        if (passages := self._stats["passages"]) > MAX_PASSAGES:
            raise InputError(
                f"The run has {passages:,} passages, and search on one machine serves up to "
                f"{MAX_PASSAGES:,}. Load {store.root / layout.SEARCH / VECTORS} into a vector database."
            )
        self._store, self._folder = store, store.stored(layout.SEARCH)
        self._blocks = range(len(store.stats(layout.TOKENS)["blocks"]))
        self._bucket = cache(self._read_bucket)
        parts = [read(self._folder, PASSAGES, block, *_PASSAGE_COLUMNS) for block in self._blocks]
        self.passages = {name: np.concatenate([part[name] for part in parts]) for name in _PASSAGE_COLUMNS}
        self.passages["blocks"] = np.repeat(self._blocks, [len(part["starts"]) for part in parts])
        # The numbers of the documents that have any text, and for each passage an index into those.
        self.documents, self.first_passages, self.owners = np.unique(
            self.passages["documents"], return_index=True, return_inverse=True
        )
        self.later_passages = np.delete(np.arange(len(self.owners)), self.first_passages)
        self.forms, self.stems, self._first_stems = self._read_words()

    @cached_property
    def table(self) -> RetrievalTable:
        return read_retrieval_table(self._store)

    @cached_property
    def alphabet(self) -> set[str]:
        return alphabet_of(self.table.forms or self.forms["form"].to_pylist())

    @cached_property
    def vectors(self) -> QuantizedVectors:
        """For each passage."""
        codes = np.empty((len(self.owners), self._stats["dim"]), np.int8)
        scales = np.empty(len(self.owners), np.float32)
        for block in self._blocks:
            own = read_columns((self._folder / file_name(CODES, block)).read_mapped(), ["codes", "scales"])
            start, stop = np.searchsorted(self.passages["blocks"], [block, block + 1])
            codes[start:stop] = own["codes"].reshape(-1, self._stats["dim"])
            scales[start:stop] = own["scales"]
        return QuantizedVectors(codes, scales)

    def postings(self, stems: np.ndarray) -> csr_array:
        """A row for each of these stems, which are in ascending order, and a column for each passage."""
        buckets = np.searchsorted(self._first_stems, stems, side="right") - 1
        rows = [self._bucket(n)[stems[buckets == n] - self._first_stems[n]] for n in np.unique(buckets)]
        return vstack(rows, "csr") if rows else csr_array((0, len(self.owners)), dtype=np.uint32)

    def _read_words(self) -> tuple[pa.Table, pa.ChunkedArray, np.ndarray]:
        """Each form with its count and the number of its stem; the stems; and each bucket's first one."""
        forms, stems, firsts = [], [], [0]
        for bucket in range(self._stats["buckets"]):
            own = read(self._folder, WORDS, bucket, "forms", "counts", "rows", "stems")
            numbers = own["rows"].astype(np.int64) + firsts[-1]
            forms.append(pa.table({"form": own["forms"], "count": own["counts"], "stem": numbers}))
            stems.append(own["stems"])
            firsts.append(firsts[-1] + len(own["stems"]))
        return pa.concat_tables(forms), pa.chunked_array(stems), np.array(firsts)

    def _read_bucket(self, bucket: int) -> csr_array:
        own = read(self._folder, POSTINGS, bucket, "lengths", "passages", "counts")
        starts = np.concatenate([[0], np.cumsum(own["lengths"])]).astype(np.int32)
        return csr_array((own["counts"], own["passages"], starts), shape=(len(starts) - 1, len(self.owners)))


def _read_file(folder: Stored, name: str, *columns: str) -> dict[str, Any]:
    return read_columns((folder / name).read_bytes(), columns)

"""A bucket of the index: the stems that hash to it with their forms and postings, and some acronyms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark.counting.stemmed import ranges
from addcomp_spark.glossary.tallies import grouped
from addcomp_spark.search import index
from addcomp_spark.storage.checked import Stored

_DEFINITION_COLUMNS = "acronym", "long_form", "count"


@dataclass(frozen=True)
class Bucket:
    """Of one block or of many. The tables' counts add up, and so a block can be taken away again."""

    forms: pa.Table  # as ``BlockPassages.form_table`` gives them
    definitions: pa.Table  # each ``acronym`` and ``long_form``, with their ``count``
    stems: pa.Array
    lengths: np.ndarray  # for each stem, the number of its postings
    passages: np.ndarray  # for each posting
    values: np.ndarray  # for each posting

    @staticmethod
    def merged(parts: Sequence[Bucket]) -> Bucket:
        """Whatever has a count of 0 is left out."""
        lengths = np.concatenate([part.lengths for part in parts])
        starts = (np.cumsum(lengths) - lengths)[lengths > 0]
        stems = pa.concat_arrays([part.stems for part in parts]).filter(lengths > 0).dictionary_encode()
        rows, lengths = stems.indices.to_numpy(), lengths[lengths > 0]
        by_stem = np.argsort(rows, kind="stable")
        order = ranges(starts[by_stem], lengths[by_stem])
        lengths = np.bincount(rows, lengths).astype(np.int64)
        passages = np.concatenate([part.passages for part in parts])[order]
        values = np.concatenate([part.values for part in parts])[order]
        starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
        postings = csr_array((values, passages, starts), shape=(len(lengths), np.iinfo(np.int32).max))
        postings.sort_indices()  # In an update, a new block may stand before a kept one.
        forms = _totals([part.forms for part in parts], ["form", "stem"])
        definitions = _totals([part.definitions for part in parts], ["acronym", "long_form"])
        return Bucket(forms, definitions, stems.dictionary, lengths, postings.indices, postings.data)

    @staticmethod
    def read(folder: Stored, number: int) -> Bucket:
        words = index.read(folder, index.WORDS, number, "forms", "rows", "counts", "capitals", "stems")
        forms = {"form": words["forms"], "stem": words["stems"].take(words["rows"])}
        forms |= {"count": words["counts"], "capitals": words["capitals"]}
        definitions = index.read(folder, index.DEFINITIONS, number, *_DEFINITION_COLUMNS)
        postings = index.read(folder, index.POSTINGS, number, "lengths", "passages", "counts")
        return Bucket(pa.table(forms), pa.table(definitions), words["stems"], *postings.values())

    def files(self) -> dict[str, dict[str, Any]]:
        """The columns that are stored, by their folder."""
        words = {
            "forms": self.forms["form"].combine_chunks(),
            "rows": self._rows(),
            "counts": self.forms["count"].to_numpy(),
            "capitals": self.forms["capitals"].to_numpy(),
            "stems": self.stems,
        }
        definitions = {name: self.definitions[name].combine_chunks() for name in _DEFINITION_COLUMNS}
        postings = {"lengths": self.lengths, "passages": self.passages, "counts": self.values}
        return {index.WORDS: words, index.DEFINITIONS: definitions, index.POSTINGS: postings}

    def in_capitals(self) -> list[str]:
        """The stems that are mostly written like acronyms."""
        excess = np.bincount(self._rows(), self.forms["capitals"].to_numpy())
        return self.stems.take(np.flatnonzero(excess > 0)).to_pylist()

    def shifted(self, first_passage: int) -> Bucket:
        return replace(self, passages=self.passages + first_passage)

    def renumbered(self, numbers: np.ndarray) -> Bucket:
        """With a new number for each passage. One whose number is -1 loses its postings."""
        passages = numbers.take(self.passages)
        is_kept = passages >= 0
        owners = np.searchsorted(np.cumsum(self.lengths), np.flatnonzero(~is_kept), side="right")
        lengths = self.lengths - np.bincount(owners, minlength=len(self.lengths))
        return replace(self, lengths=lengths, passages=passages[is_kept], values=self.values[is_kept])

    def negated(self) -> Bucket:
        """With the opposite counts, and no postings."""
        forms, definitions = _negated(self.forms, "count", "capitals"), _negated(self.definitions, "count")
        return Bucket(
            forms, definitions, self.stems[:0], self.lengths[:0], self.passages[:0], self.values[:0]
        )

    def _rows(self) -> np.ndarray:
        """For each form, an index into ``stems``."""
        return pc.index_in(self.forms["stem"], self.stems).to_numpy()


def _totals(tables: Sequence[pa.Table], keys: list[str]) -> pa.Table:
    return grouped(pa.concat_tables(tables), keys).filter(pc.field("count") > 0)


def _negated(table: pa.Table, *names: str) -> pa.Table:
    for name in names:
        table = table.set_column(table.column_names.index(name), name, pc.negate(table[name]))
    return table

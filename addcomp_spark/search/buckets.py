"""A bucket of the index: the stems that hash to it with their forms and postings, and some acronyms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.stemmed import ranges
from addcomp_spark.glossary.tallies import grouped
from addcomp_spark.search import index
from addcomp_spark.storage.checked import Stored

_DEFINITION_COLUMNS = "acronym", "long_form", "count"


@dataclass(frozen=True)
class Bucket:
    """Of one block or of many."""

    forms: pa.Table  # as ``BlockPassages.form_table`` gives them
    definitions: pa.Table  # each ``acronym`` and ``long_form``, with their ``count``
    stems: pa.Array
    lengths: np.ndarray  # for each stem, the number of its postings
    passages: np.ndarray  # for each posting
    values: np.ndarray  # for each posting

    @staticmethod
    def merged(parts: Sequence[Bucket]) -> Bucket:
        """The parts come in the order of their passages."""
        lengths = np.concatenate([part.lengths for part in parts])
        starts = (np.cumsum(lengths) - lengths)[lengths > 0]
        stems = pa.concat_arrays([part.stems for part in parts]).filter(lengths > 0).dictionary_encode()
        rows, lengths = stems.indices.to_numpy(), lengths[lengths > 0]
        by_stem = np.argsort(rows, kind="stable")
        order = ranges(starts[by_stem], lengths[by_stem])
        lengths = np.bincount(rows, lengths).astype(np.int64)
        passages = np.concatenate([part.passages for part in parts])[order]
        values = np.concatenate([part.values for part in parts])[order]
        forms = pa.concat_tables(part.forms for part in parts).filter(pc.field("count") > 0)
        forms = grouped(forms, ["form", "stem"])
        definitions = grouped(pa.concat_tables(part.definitions for part in parts), ["acronym", "long_form"])
        return Bucket(forms, definitions, stems.dictionary, lengths, passages, values)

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

    def _rows(self) -> np.ndarray:
        """For each form, an index into ``stems``."""
        return pc.index_in(self.forms["stem"], self.stems).to_numpy()

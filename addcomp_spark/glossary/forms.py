"""Counting the written forms of the chosen concepts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.glossary.candidates import BlockCandidates, Listed
from addcomp_spark.glossary.examples import example_ranks
from addcomp_spark.glossary.tallies import Tally, grouped, is_among
from addcomp_spark.glossary.words import WordTable
from addcomp_spark.glossary.written import as_written


@dataclass(frozen=True)
class FormTally(Tally):
    table: WordTable
    listed: Listed
    concepts: np.ndarray  # their hashes
    block_numbers: Mapping[StoredBlock, int]

    def rows(self, stored: StoredBlock) -> pa.Table:
        block = stored.read_text()
        uses = BlockCandidates(block, self.table, self.listed)
        chosen = np.flatnonzero(is_among(uses.hashes, self.concepts))
        starts, sentences = uses.starts[chosen], uses.sentences[chosen]
        columns = {
            "hash": uses.hashes[chosen],
            "form": _without_last_stop(as_written(block, starts, uses.stops[chosen])),
            "count": np.ones(len(chosen), bool),
            "inside": starts > block.sentence_starts[sentences],
            "example": example_ranks(block, self.block_numbers[stored])[sentences],
        }
        return self.totals(pa.table(columns))

    def totals(self, rows: pa.Table) -> pa.Table:
        return grouped(rows, ["hash", "form"], example="min")


def _without_last_stop(forms: pa.Array) -> pa.Array:
    """It is dropped after "vitamin D", but not after "U.S."."""
    has_stop = pc.ends_with(forms, ".")
    trimmed = pc.replace_substring_regex(forms.filter(has_stop), r"(^[^.]*| [^.]*)\.$", r"\1")
    return pc.replace_with_mask(forms, has_stop, trimmed)

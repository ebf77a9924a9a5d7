"""Scoring every candidate, and keeping the likely concepts. A concept is known by the hash of its key."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.glossary import scoring
from addcomp_spark.glossary.candidates import BlockCandidates, Listed
from addcomp_spark.glossary.tallies import Tally, grouped, is_among
from addcomp_spark.glossary.words import WordTable

# Evidence is counted in whole thousandths, so that its sums are exact in any order. It must fit 16 bits.
_EVIDENCE_UNIT, _MAX_EVIDENCE = 1000, 32


@dataclass(frozen=True)
class ConceptTally(Tally):
    """Each use of a candidate is a row of numbers, since there are too many to send their text."""

    table: WordTable
    listed: Listed
    parts: Mapping[StoredBlock, IndexPart]

    max_rows, ranked_by = 100_000, "score"

    def rows(self, stored: StoredBlock) -> pa.Table:
        block = stored.read_text()
        uses = BlockCandidates(block, self.table, self.listed)
        documents = np.repeat(self.parts[stored].index().documents, block.document_lengths)
        evidence = uses.evidence().clip(-_MAX_EVIDENCE, _MAX_EVIDENCE)
        columns = {
            "hash": uses.hashes,
            "documents": documents.astype(np.uint32)[uses.sentences],
            "count": np.ones(len(evidence), bool),
            "whole": uses.is_whole(),
            "phrases": uses.stops - uses.starts > 1,
            "evidence": np.round(evidence * _EVIDENCE_UNIT).astype(np.int16),
        }
        return pa.table(columns)

    def totals(self, rows: pa.Table) -> pa.Table:
        """The score grows with a concept's documents, and with its uses outside longer phrases."""
        totals = grouped(rows, ["hash"], documents="count_distinct")
        counts, documents, whole, phrases, evidence = (
            totals[name].to_numpy().astype(np.int64)
            for name in ("count", "documents", "whole", "phrases", "evidence")
        )
        mean_evidence = evidence / counts / _EVIDENCE_UNIT
        probability = scoring.probability(mean_evidence, counts, documents, 2 * phrases > counts)
        scores = probability * np.log2((2 + whole) * documents)
        scored = pa.table({"hash": totals["hash"], "count": counts, "documents": documents, "score": scores})
        return scored.filter((probability >= scoring.MIN_PROBABILITY) | self.is_listed(scored))

    def is_listed(self, totals: pa.Table) -> np.ndarray:
        return is_among(totals["hash"], self.listed.hashes)

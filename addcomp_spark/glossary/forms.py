"""Counting each form of each candidate, and keeping the forms of the likely concepts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.glossary import scoring
from addcomp_spark.glossary.candidates import BlockCandidates, Listed, Runs
from addcomp_spark.glossary.examples import example_ranks
from addcomp_spark.glossary.function_words import FunctionWords
from addcomp_spark.glossary.tallies import Tally, grouped
from addcomp_spark.glossary.words import WordTable

# Evidence is counted in whole thousandths, so that its sums are exact in any order.
_EVIDENCE_UNIT = 1000


@dataclass(frozen=True)
class FormTally(Tally):
    """A concept is known by the hash of its key. ``max_rows`` counts concepts here, not forms."""

    table: WordTable
    function_words: FunctionWords
    listed: Listed
    block_numbers: dict[str, int]

    keys = ("form",)
    max_rows = 100_000

    def rows(self, stored: StoredBlock) -> pa.Table:
        block = stored.read_text()
        candidates = BlockCandidates(block, self.table, self.function_words)
        ranks = example_ranks(block, self.block_numbers[str(stored.file)])
        tables, documents = [], []
        for runs in candidates.runs(self.listed):
            sentences = candidates.sentences[runs.starts]
            features = candidates.features(runs)
            evidence = scoring.evidence(features, runs.length > 1)
            columns = {
                "hash": runs.hashes,
                "form": _as_written(block, runs),
                "count": np.ones(len(sentences), np.int64),
                "inside": (runs.starts > block.sentence_starts[sentences]).astype(np.int64),
                "whole": features["whole"].astype(np.int64),
                "phrases": np.full(len(sentences), int(runs.length > 1)),
                "evidence": np.round(evidence * _EVIDENCE_UNIT).astype(np.int64),
                "example": ranks[sentences],
            }
            tables.append(pa.table(columns))
            documents.append(
                block.record_ids[np.searchsorted(block.section_starts, runs.starts, "right") - 1]
            )
        table = pa.concat_tables(tables)
        # A document counts once for a concept, whichever forms it has.
        is_first = np.zeros(len(table), np.int64)
        pairs = table["hash"].to_numpy() + np.concatenate(documents).astype(np.uint64) * np.uint64(1 << 40)
        is_first[np.unique(pairs, return_index=True)[1]] = 1
        return table.append_column("documents", pa.array(is_first))

    def best(self, totals: pa.Table, limit: int) -> pa.Table:
        found = concepts(totals)
        is_listed = np.isin(found["hash"].to_numpy(), self.listed.hashes)
        likely = found.filter(~is_listed & (found["probability"].to_numpy() >= scoring.MIN_PROBABILITY))
        best = likely.sort_by([("score", "descending"), ("hash", "ascending")])["hash"][:limit]
        return totals.filter(pc.field("hash").isin(np.append(best.to_numpy(), self.listed.hashes)))


def concepts(forms: pa.Table) -> pa.Table:
    """The totals of each concept. Its score grows with its documents, and its uses outside longer phrases."""
    totals = grouped(forms.drop_columns("form"), ["hash"])
    counts, documents, phrases, evidence = (
        totals[name].to_numpy() for name in ("count", "documents", "phrases", "evidence")
    )
    probability = scoring.probability(
        evidence / counts / _EVIDENCE_UNIT, counts, documents, 2 * phrases > counts
    )
    scores = probability * np.log2((2 + totals["whole"].to_numpy()) * documents)
    return totals.append_column("probability", pa.array(probability)).append_column("score", pa.array(scores))


def _as_written(block: TextBlock, runs: Runs) -> pa.Array:
    gaps = pc.replace_substring_regex(block.gaps, r"[\s\pZ\pC\x{fffc}]+", " ")
    parts = [block.spellings.take(block.spelling_ids[runs.starts])]
    for later in range(1, runs.length):
        tokens = runs.starts + later
        parts += gaps.take(block.gap_ids[tokens]), block.spellings.take(block.spelling_ids[tokens])
    forms = pc.binary_join_element_wise(*parts, pa.scalar("", gaps.type))
    # A last stop is dropped after "vitamin D", but not after "U.S.".
    has_stop = pc.ends_with(forms, ".")
    trimmed = pc.replace_substring_regex(forms.filter(has_stop), r"(^[^.]*| [^.]*)\.$", r"\1")
    return pc.replace_with_mask(forms, has_stop, trimmed)

"""The spread of norms against the size of the corpus, on samples of its sentences (Figure 9)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.corpus.sampling import sample_sentences
from addcomp_spark.counting.bigrams import frequent_bigrams
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.lexicon import build_lexicon, default_min_count
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.stream import Share, share_out
from addcomp_spark.counting.tally import Tally, store_tally
from addcomp_spark.engine.jobs import map_tasks, parallelism
from addcomp_spark.engine.session import get_session
from addcomp_spark.errors import InputError
from addcomp_spark.papers.diagnostics.norms import LAMBDAS, spread_of_norms
from addcomp_spark.papers.diagnostics.study import LEAST_TARGETS, Findings, Study, plain_table
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

FRACTIONS = (0.01, 0.1, 1.0)


def check_sizes(study: Study) -> Findings:
    tables = [_measure(study, fraction) for fraction in FRACTIONS]
    samples = [table.drop_columns(["power", "near_one"]).to_pylist()[0] for table in tables]
    sd = [sample["sd"] for sample in samples if sample["sd"]]
    figures = {"samples": samples, "change": sd[-1] / sd[0] if len(sd) > 1 else None}
    return Findings({"by_size": pa.concat_tables(tables)}, figures)


def _measure(study: Study, fraction: float) -> pa.Table:
    """A row for each λ. The figures are null if the sample has too few phrases."""
    with progress.step(f"Norms on {fraction:.0%} of the sentences"), study.counts.store.scratch() as folder:
        blocks = stored_blocks(study.counts.store)
        if fraction < 1:
            blocks = _sample(get_session(study.spark), blocks, fraction, study.seed, folder / "tokens")
        tokens = sum(block.tokens for block in blocks)
        min_count = default_min_count(tokens)
        if fraction == 1 and min_count == study.counts.min_count and study.usable("unordered"):
            matrix: StoredMatrix | None = study.counts.matrix("unordered")
        else:
            matrix = _recount(study, blocks, min_count, folder / "counts")
        unknown = np.full(len(LAMBDAS), np.nan)
        spread = spread_of_norms(matrix) if matrix else {"sd": unknown, "near_one": unknown}
    phrases, words = matrix.shape if matrix else (None, None)
    sizes = {"tokens": tokens, "min_count": min_count, "words": words, "phrases": phrases}
    columns = {name: pa.array([size] * len(LAMBDAS), pa.int64()) for name, size in sizes.items()}
    return plain_table(fraction=[fraction] * len(LAMBDAS), **columns, power=LAMBDAS, **spread)


def _sample(
    spark: SparkSession, blocks: Sequence[StoredBlock], fraction: float, seed: int, folder: Location
) -> list[StoredBlock]:
    """Written out once, which spares the three passes of a count from reading the whole corpus."""
    files = TaskFolder(folder)

    def write(share: Share) -> list[tuple[str, int]]:
        written = []
        for block in share.read():
            if len((kept := sample_sentences(block, fraction, seed)).tokens):
                kept.write(file := files.new_file())
                written.append((file.name, len(kept.tokens)))
        return written

    shares = map_tasks(spark, share_out(blocks, parallelism(spark)), write)
    files.commit((name, name) for share in shares for name, _ in share)
    return [StoredBlock(folder / name, tokens) for share in shares for name, tokens in share]


def _recount(
    study: Study, blocks: Sequence[StoredBlock], min_count: int, folder: Location
) -> StoredMatrix | None:
    if not blocks:
        return None
    spark = get_session(study.spark)
    try:
        lexicon, _ = build_lexicon(spark, blocks, min_count)
    except InputError:  # No word of the sample reaches its threshold.
        return None
    phrases = frequent_bigrams(spark, blocks, lexicon, min_count, ordered=False)
    if len(phrases) < LEAST_TARGETS:
        return None
    tally = Tally.of_kind(KINDS["unordered"], lexicon, phrases, study.counts.window)
    return store_tally(spark, blocks, tally, folder)

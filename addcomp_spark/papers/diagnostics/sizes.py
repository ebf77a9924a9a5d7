"""The spread of norms against the size of the corpus, on samples of its sentences (Figure 9)."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.corpus.sampling import sample_sentences
from addcomp_spark.counting.bigrams import bigram_counter
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.word_counts import WordCounter, default_min_count
from addcomp_spark.engine.placement import SEARCHING, choose_engine
from addcomp_spark.errors import InputError
from addcomp_spark.papers.diagnostics.norms import LAMBDAS, spread_of_norms
from addcomp_spark.papers.diagnostics.study import MIN_TARGETS, Study, plain_table
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Output

FRACTIONS = (0.01, 0.1, 1.0)


def check_sizes(study: Study) -> Output:
    tables = [_measure(study, fraction) for fraction in FRACTIONS]
    samples = [table.drop_columns(["power", "near_one"]).to_pylist()[0] for table in tables]
    sd = [sample["sd"] for sample in samples if sample["sd"]]
    figures = {"samples": samples, "change": sd[-1] / sd[0] if len(sd) > 1 else None}
    return Output({"by_size": pa.concat_tables(tables)}, figures)


def _measure(study: Study, fraction: float) -> pa.Table:
    """A row for each λ. The figures are null if the sample has too few phrases."""
    with progress.step(f"Norms on {fraction:.0%} of the sentences"), study.counts.store.scratch() as folder:
        blocks = stored_blocks(study.counts.store)
        if fraction < 1:
            blocks = _write_sample(study, fraction, TaskFolder(folder / "tokens"))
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


def _write_sample(study: Study, fraction: float, files: TaskFolder) -> list[StoredBlock]:
    """As blocks of its own, so that counting it does not scan the whole corpus."""
    blocks, seed = stored_blocks(study.counts.store), study.seed

    def write(block: StoredBlock) -> tuple[str, int]:
        kept, file = sample_sentences(block.read(), fraction, seed), files.new_file()
        if len(kept.tokens):
            kept.write(file)
        return file.name, len(kept.tokens)

    engine = choose_engine(study.counts.store.engine, SEARCHING, sum(block.tokens for block in blocks))
    return [StoredBlock(files.file(name), tokens) for name, tokens in engine.map(blocks, write) if tokens]


def _recount(
    study: Study, blocks: Sequence[StoredBlock], min_count: int, folder: Location
) -> StoredMatrix | None:
    if not blocks:
        return None
    store = study.counts.store
    try:
        [(lexicon, _)] = scan(store, [WordCounter(min_count)], blocks)
    except InputError:  # No word of the sample reaches its threshold.
        return None
    [phrases] = scan(store, [bigram_counter(lexicon, min_count, ordered=False)], blocks)
    if len(phrases) < MIN_TARGETS:
        return None
    contexts = Contexts.of_kind(KINDS["unordered"], lexicon, phrases, study.counts.window)
    return scan(store, [contexts.into(folder)], blocks)[0]

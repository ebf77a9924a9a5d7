"""Reading a surveyed corpus into token blocks, in tasks, and summing up what they met."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.corpus.empty_blocks import without_empty_blocks
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.reuse import Reuse
from addcomp_spark.corpus.sources import Source
from addcomp_spark.corpus.splits import Batch, plan_batches, plan_tasks, total_work
from addcomp_spark.corpus.survey import Survey
from addcomp_spark.corpus.writing import Written, word_stats, write_blocks
from addcomp_spark.engine.placement import READING, choose_engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.progress import log
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stats
from addcomp_spark.text import spacing

BlockCheck = Callable[[list[StoredBlock]], None]


def read_corpus(
    survey: Survey,
    options: CorpusOptions,
    folder: Location,
    spark: SparkEngine,
    check: BlockCheck,
    name: str | None = None,
    reuse: Reuse | None = None,
) -> Stats:
    output = TaskFolder(folder)
    written, reused = (reuse.write(output), set(reuse.paths.values())) if reuse else ([], set())
    if sources := [source for source in survey.sources if str(source.file) not in reused]:
        tasks = _read(sources, partial(write_blocks, folder=output, name=name), spark)
        written += chain.from_iterable(tasks)
    if not any(block.tokens for block in written):
        remedy = "Raise --sample" if options.sample < 1 else "Check the files, --format and --text-column"
        raise InputError(f"The corpus is empty: no words were read as {', '.join(survey.formats)}. {remedy}.")
    kept = without_empty_blocks(written, output, spark)
    if any(block.is_unspaced for block in kept):
        log.warning("In some of the corpus %s.", spacing.ADVICE)
    blocks = {f"block-{number:05}.arrow": block for number, block in enumerate(kept)}
    output.commit((block.file_name, name) for name, block in blocks.items())
    check([StoredBlock(folder / name, block.tokens) for name, block in blocks.items()])
    damaged = [block.damaged_lines for block in written]
    textless = [block.textless_records for block in written]
    if reuse:
        damaged.append(Counter(reuse.tally("damaged_lines")))
        textless.append(Counter(reuse.tally("textless_records")))
    return {
        "blocks": {name: block.tokens for name, block in blocks.items()},
        "block_files": {name: block.sources for name, block in blocks.items()},
        "tokens": sum(block.tokens for block in kept),
        "sentences": sum(block.sentences for block in kept),
        "documents": sum(block.documents for block in kept),
        "files": len(survey.sources),
        "formats": survey.formats,
        "skipped": survey.skipped,
        "damaged_lines": _warn_by_file(damaged, "Bytes that do not decode were replaced", "lines affected"),
        "textless_records": _warn_by_file(
            textless, "Empty records or scanned pages were passed over", "number"
        ),
        **word_stats(kept, survey.tokenization, options),
    }


def _read(
    sources: Sequence[Source], write: Callable[[Sequence[Batch]], list[Written]], spark: SparkEngine
) -> list[list[Written]]:
    """The driver reads the first batches while a local Spark starts, which keeps only one core busy."""
    engine = choose_engine(spark, READING, total_work(sources))
    if engine is not spark or spark.is_cluster:
        return engine.map(plan_tasks(plan_batches(sources, engine.cores), engine.cores), write)
    batches = sorted(plan_batches(sources, spark.driver().cores), key=lambda batch: not batch.is_quick)
    done = spark.map_while_starting([[batch] for batch in batches if batch.is_quick], write)
    rest = batches[len(done) :]
    return done + (spark.map(plan_tasks(rest, spark.cores), write) if rest else [])


def _warn_by_file(counts: Iterable[Counter[str]], warning: str, unit: str) -> dict[str, int]:
    by_file = dict(sorted(sum(counts, Counter[str]()).items()))
    if by_file:
        files = some_of([f"{file} ({unit}: {count:,})" for file, count in by_file.items()])
        log.warning("%s in %s", warning, files)
    return by_file

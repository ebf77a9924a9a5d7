"""The first stage of a run: read the corpus once, and store it as token blocks."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from addcomp_spark.corpus import frames, identity, spacing
from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.corpus.listing import Listing, list_files
from addcomp_spark.corpus.normalize import run_rules
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.rules import Tokenization
from addcomp_spark.corpus.sources import Source, examine
from addcomp_spark.corpus.splits import plan_tasks
from addcomp_spark.corpus.survey import Survey, survey_corpus
from addcomp_spark.corpus.writing import Written, word_stats, write_blocks
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.progress import log
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Corpus: TypeAlias = Union[PathLike, Sequence[PathLike], "DataFrame"]
Check = Callable[[list[StoredBlock]], None]


def store_corpus(
    store: RunStore,
    corpus: Corpus,
    options: CorpusOptions,
    *,
    spark: SparkSession | None = None,
    overwrite: bool = False,
    check: Check = lambda blocks: None,
) -> None:
    """Ensure the stage ``tokens``. For local files, Spark starts only if there is reading to do.

    ``check`` sees the new blocks before they replace any old ones, and may object by raising.
    """
    if hasattr(corpus, "sparkSession"):
        frame: Any = corpus
        _store_frame(store, frame, options, overwrite, check)
    else:
        listing = list_files(_as_paths(corpus), store.root, spark)
        _store_files(store, listing, options, overwrite, check)


def _as_paths(corpus: Any) -> list[PathLike]:
    single = str | os.PathLike | Location
    paths = [corpus] if isinstance(corpus, single) or not hasattr(corpus, "__iter__") else list(corpus)
    if not all(isinstance(path, single) for path in paths):
        raise InputError(
            "A corpus is a path, a list of paths or a Spark DataFrame. For sentences that are in memory, "
            "pass spark.createDataFrame([(s,) for s in sentences], ['text'])."
        )
    return paths


def _ensure(
    store: RunStore,
    options: CorpusOptions,
    source: dict[str, str],
    build: Callable[[Location], Stats],
    overwrite: bool,
) -> None:
    # Text that is taken as written has the same tokens under all token rules.
    is_verbatim = (
        store.has(layout.TOKENS) and store.stats(layout.TOKENS)["tokenization"] == Tokenization.VERBATIM
    )
    stage = Stage(
        layout.TOKENS,
        "Reading the corpus",
        {**asdict(options), "input": source},
        assumed=asdict(CorpusOptions()),
        invariants=["blocks", "sentences", "documents", "tokenization" if is_verbatim else "rules"],
        outdates=[layout.REPORT],
    )

    def build_unless_rules_differ(folder: Location) -> Stats:
        if store.has(layout.LEXICON) and not run_rules(store).has_text and not (is_verbatim or overwrite):
            raise InputError(
                f"{store.root / layout.TOKENS} is damaged, and was made under the token rules of format 1. "
                "Today's rules find other words, which the counts would not fit. Restore it from a backup, "
                "or pass --overwrite to make the whole run anew. Queries still work."
            )
        return build(folder)

    store.ensure(stage, build_unless_rules_differ, overwrite=overwrite)


def _store_files(
    store: RunStore,
    listing: Listing,
    options: CorpusOptions,
    overwrite: bool,
    check: Check,
) -> None:
    def build(folder: Location) -> Stats:
        with store.scratch() as scratch:
            survey = survey_corpus(listing, options, store.engine, scratch)
            texts = [file for file in listing.files if str(file.location) not in survey.skipped]
            contents = identity.as_stats(identity.hash_contents(texts, store.engine))
            return _read(survey, options, folder, store.engine, check) | contents

    _ensure(store, options, identity.describe_input(store, listing.files, options), build, overwrite)


def _store_frame(
    store: RunStore, frame: DataFrame, options: CorpusOptions, overwrite: bool, check: Check
) -> None:
    engine, text = SparkEngine(frame.sparkSession), frames.text_of(frame, options)

    def build(folder: Location) -> Stats:
        with store.scratch() as scratch:
            rows = scratch / "rows"
            frames.write_parquet(text, rows)
            found = (
                examine(file, replace(options, text_column="text")) for file in list_files([rows], None).files
            )
            survey = Survey([source for source in found if isinstance(source, Source)], {})
            return {**_read(survey, options, folder, engine, check), "files": 0, "formats": {"dataframe": 1}}

    _ensure(store, options, {"DataFrame": frames.fingerprint(text)}, build, overwrite)


def _read(survey: Survey, options: CorpusOptions, folder: Location, engine: Engine, check: Check) -> Stats:
    output = TaskFolder(folder)
    tasks = plan_tasks(survey.sources, engine.cores)
    written = [block for task in engine.map(tasks, partial(write_blocks, folder=output)) for block in task]
    kept = sorted((block for block in written if block.tokens), key=lambda block: block.place)
    if not kept:
        remedy = "Raise --sample" if options.sample < 1 else "Check the files, --format and --text-column"
        raise InputError(f"The corpus is empty: no words were read as {', '.join(survey.formats)}. {remedy}.")
    if any(block.is_unspaced for block in kept) and not any(source.is_unspaced for source in survey.sources):
        log.warning("In some of the corpus %s.", spacing.ADVICE)
    blocks = {f"block-{number:05}.arrow": block for number, block in enumerate(kept)}
    output.commit((block.file_name, name) for name, block in blocks.items())
    check([StoredBlock(folder / name, block.tokens) for name, block in blocks.items()])
    return {
        "blocks": {name: block.tokens for name, block in blocks.items()},
        "tokens": sum(block.tokens for block in kept),
        "sentences": sum(block.sentences for block in kept),
        "documents": sum(block.documents for block in kept),
        "files": len(survey.sources),
        "formats": survey.formats,
        "skipped": survey.skipped,
        "damaged_lines": _report_damage(written),
        "textless_records": _report_textless(written),
        **word_stats(kept, survey.tokenization, options),
    }


def _report_damage(written: Sequence[Written]) -> dict[str, int]:
    damaged = dict(sorted(sum((block.damaged_lines for block in written), Counter[str]()).items()))
    if damaged:
        files = some_of([f"{file} (lines affected: {count:,})" for file, count in damaged.items()])
        log.warning("Bytes that do not decode were replaced in %s", files)
    return damaged


def _report_textless(written: Sequence[Written]) -> dict[str, int]:
    textless = dict(sorted(sum((block.textless_records for block in written), Counter[str]()).items()))
    if textless:
        files = some_of([f"{file} (records: {count:,})" for file, count in textless.items()])
        log.warning("Records that have no text were passed over in %s", files)
    return textless

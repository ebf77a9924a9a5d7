"""The first stage of a run: read the corpus once, and store it as token blocks."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from addcomp_spark.corpus import frames, identity
from addcomp_spark.corpus.listing import Listing, list_files
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.reading import Check, read_corpus
from addcomp_spark.corpus.sources import Source, examine
from addcomp_spark.corpus.splits import total_work
from addcomp_spark.corpus.survey import Survey, survey_corpus
from addcomp_spark.engine.placement import READING, choose_engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.text.rules import Tokenization

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Corpus: TypeAlias = Union[PathLike, Sequence[PathLike], "DataFrame"]


def store_corpus(
    store: RunStore,
    corpus: Corpus,
    options: CorpusOptions,
    *,
    spark: SparkSession | None = None,
    overwrite: bool = False,
    check: Check = lambda blocks: None,
) -> None:
    """Ensure the stage ``tokens``. For local files, Spark starts only if there is much to read.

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
        {**asdict(replace(options, metadata=None)), "input": source},  # The metadata is a stage of its own.
        invariants=["blocks", "sentences", "documents", "tokenization" if is_verbatim else "rules"],
        outdates=[layout.REPORT],
    )

    store.ensure(stage, build, overwrite=overwrite)


def _store_files(
    store: RunStore, listing: Listing, options: CorpusOptions, overwrite: bool, check: Check
) -> None:
    options = identity.keep_format(store, options, overwrite)
    source = identity.describe_input(store, listing.files, options)
    is_replaced = (
        overwrite and store.has(layout.TOKENS) and source != store.record(layout.TOKENS).settings["input"]
    )
    plain_is_tokens = identity.has_unnamed_tokens(store, options) and not is_replaced

    def build(folder: Location) -> Stats:
        with store.scratch() as scratch:
            survey = survey_corpus(listing, options, store.engine, scratch, plain_is_tokens)
            texts = [file for file in listing.files if str(file.location) not in survey.skipped]
            contents = identity.as_stats(identity.hash_contents(texts, store.engine))
            engine = choose_engine(store.engine, READING, total_work(survey.sources))
            return read_corpus(survey, options, folder, engine, check) | contents

    _ensure(store, options, source, build, overwrite)


def _store_frame(
    store: RunStore, frame: DataFrame, options: CorpusOptions, overwrite: bool, check: Check
) -> None:
    engine = SparkEngine(frame.sparkSession)
    records, texts = frames.records_of(frame, options)

    def build(folder: Location) -> Stats:
        with store.scratch() as scratch:
            frames.write_parquet(records, scratch / "rows")
            files = list_files([scratch / "rows"], None).files
            found = (examine(file, replace(options, text_column=",".join(texts))) for file in files)
            survey = Survey([source for source in found if isinstance(source, Source)], {})
            stats = read_corpus(survey, options, folder, engine, check, name="DataFrame")
        return stats | {"files": 0, "formats": {"dataframe": 1}}

    _ensure(store, options, {"DataFrame": frames.fingerprint(records)}, build, overwrite)

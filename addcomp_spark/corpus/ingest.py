"""The first stage of a run: read the corpus once, and store it as token blocks."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from addcomp_spark.corpus import frames, identity
from addcomp_spark.corpus.folders import id_folder
from addcomp_spark.corpus.listing import FileListing, list_files
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.reading import BlockCheck, read_corpus
from addcomp_spark.corpus.reuse import Reuse
from addcomp_spark.corpus.row_changes import RowChanges, write_hashes
from addcomp_spark.corpus.sources import Source, examine
from addcomp_spark.corpus.survey import Survey, survey_corpus
from addcomp_spark.corpus.writing import rules_for
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.progress import log
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.text.rules import Tokenization

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Corpus: TypeAlias = Union[PathLike, Sequence[PathLike], "DataFrame"]
_FRAME, _ROW_HASHES = "DataFrame", "rows"


@dataclass(frozen=True)
class _Replacing:
    overwrite: bool
    update: bool
    check: BlockCheck

    def require_overlap(self, store: RunStore, has_overlap: bool) -> None:
        """Someone who names only the new text does not mean to lose the old."""
        if not (has_overlap or self.overwrite):
            raise InputError(
                f"This corpus has nothing of the one in {store.root}. With --update, name the whole corpus: "
                "the old text and the new. To replace the old text, pass --overwrite too."
            )


def store_corpus(
    store: RunStore,
    corpus: Corpus,
    options: CorpusOptions,
    *,
    spark: SparkSession | None = None,
    overwrite: bool = False,
    update: bool = False,
    check: BlockCheck = lambda blocks: None,
) -> None:
    """Ensure the stage ``tokens``. For local files, Spark starts only if there is much to read.

    ``update`` allows another corpus than the stored one, and reads only what is new in it.
    ``check`` sees the new blocks before they replace any old ones, and may object by raising.
    """
    if hasattr(corpus, "sparkSession"):
        frame: Any = corpus
        _store_frame(store, frame, options, _Replacing(overwrite, update, check))
    else:
        listing = list_files(_as_paths(corpus), store.root, spark)
        _store_files(store, listing, options, _Replacing(overwrite, update, check))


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
    build: Callable[[Location, bool], Stats],
    replacing: _Replacing,
) -> None:
    """``build`` is told whether it may reuse the stored blocks."""
    stored = store.record(layout.TOKENS) if store.has(layout.TOKENS) else None
    # Text that is taken as written has the same tokens under all token rules.
    is_verbatim = stored and stored.stats["tokenization"] == Tokenization.VERBATIM
    settings = asdict(replace(options, metadata=None))  # The metadata is a stage of its own.
    stage = Stage(
        layout.TOKENS,
        "Reading the corpus",
        settings | {"input": source},
        invariants=["blocks", "sentences", "documents", "tokenization" if is_verbatim else "rules"],
        outdates=[layout.REPORT],
    )
    may_reuse, overwrite = False, replacing.overwrite
    if stored and replacing.update:
        as_stored = replace(stage, settings=settings | {"input": stored.settings["input"]})
        may_reuse, overwrite = store.is_current(as_stored, overwrite=overwrite), True
        rules = rules_for(Tokenization(stored.stats["tokenization"]), options)
        may_reuse = may_reuse and rules.to_json() == stored.stats["rules"]
    elif stored and source != stored.settings["input"]:
        stage = replace(stage, hint="Pass --update to bring the run up to date with the corpus.")
    store.ensure(stage, lambda folder: build(folder, may_reuse), overwrite=overwrite)


def _store_files(
    store: RunStore, listing: FileListing, options: CorpusOptions, replacing: _Replacing
) -> None:
    overwrite = replacing.overwrite and not replacing.update
    options = identity.keep_format(store, options, overwrite)
    source = identity.describe_input(store, listing.files, options)
    is_replaced = (
        overwrite and store.has(layout.TOKENS) and source != store.record(layout.TOKENS).settings["input"]
    )
    plain_is_tokens = identity.has_unnamed_tokens(store, options) and not is_replaced

    def build(folder: Location, may_reuse: bool) -> Stats:
        with store.scratch() as scratch:
            survey = survey_corpus(listing, options, store.engine, scratch, plain_is_tokens)
            texts = [file for file in listing.files if str(file.location) not in survey.skipped]
            unchanged, reuse = {}, None
            if replacing.update and store.has(layout.TOKENS):
                unchanged = identity.find_unchanged(store, texts)
                replacing.require_overlap(store, bool(unchanged) or identity.shares_a_name(store, texts))
            if may_reuse:
                reuse = Reuse.of_files(store, unchanged, survey.sources)
                log.info("%s", reuse.describe(survey.sources))
            known = {path: content for path, (_, content) in unchanged.items()}
            unknown = [file for file in texts if str(file.location) not in known]
            contents = identity.as_stats(known | identity.hash_contents(unknown, store.engine))
            stats = read_corpus(survey, options, folder, store.engine, replacing.check, reuse=reuse)
        # New options or a repair leave the ids as they are, and only another corpus gets new ones.
        earlier = store.stats(layout.TOKENS) if store.has(layout.TOKENS) and not is_replaced else {}
        return stats | contents | {"id_folder": id_folder(stats, earlier)}

    _ensure(store, options, source, build, replacing)


def _store_frame(store: RunStore, frame: DataFrame, options: CorpusOptions, replacing: _Replacing) -> None:
    records, texts = frames.records_of(frame, options)
    fingerprint = frames.fingerprint(records)

    def build(folder: Location, may_reuse: bool) -> Stats:
        write_hashes(records, folder / _ROW_HASHES)
        earlier, rows, reuse = f"{layout.TOKENS}/{_ROW_HASHES}", records, None
        if replacing.update and store.files(earlier):
            changes = RowChanges(records, folder / _ROW_HASHES, store.verified_files(earlier))
            replacing.require_overlap(store, changes.kept > 0)
            if may_reuse and changes.added and not changes.lost:
                log.info("Rows to read: %s. Unchanged: %s", f"{changes.added:,}", f"{changes.kept:,}")
                rows, reuse = changes.added_rows(), Reuse(store, {_FRAME: _FRAME})
        elif replacing.update and store.has(layout.TOKENS):
            before = store.settings(layout.TOKENS)["input"].get(_FRAME)
            replacing.require_overlap(store, before is not None and _rows(before) <= _rows(fingerprint))
        with store.scratch() as scratch:
            frames.write_parquet(rows, scratch / "rows")
            files = list_files([scratch / "rows"], None).files
            found = (examine(file, replace(options, text_column=",".join(texts))) for file in files)
            survey = Survey([source for source in found if isinstance(source, Source)], {})
            engine = SparkEngine(frame.sparkSession)
            stats = read_corpus(survey, options, folder, engine, replacing.check, _FRAME, reuse)
        return stats | {"files": 0, "formats": {"dataframe": 1}}

    _ensure(store, options, {_FRAME: fingerprint}, build, replacing)


def _rows(fingerprint: str) -> int:
    return int(fingerprint.partition(" ")[0].replace(",", ""))

"""The stages of a count, from the stored corpus on: the lexicon, then each kind's targets and counts."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.counting.bigrams import frequent_bigrams
from addcomp_spark.counting.kinds import KINDS, Kind
from addcomp_spark.counting.lexicon import build_lexicon, default_min_count
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.tables import Targets
from addcomp_spark.counting.tally import Tally, store_tally
from addcomp_spark.counting.transpose import store_transpose
from addcomp_spark.engine.session import get_session
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def check_replacement(
    store: RunStore, min_count: int | None, spark: SparkSession | None, blocks: list[StoredBlock]
) -> None:
    """A counted run is not given up for a corpus that turns out to have no lexicon."""
    if store.has(layout.LEXICON):
        threshold = min_count or default_min_count(sum(block.tokens for block in blocks))
        build_lexicon(get_session(spark), blocks, threshold)


def store_lexicon(
    store: RunStore,
    min_count: int | None,
    window: int,
    spark: SparkSession | None,
    *,
    overwrite: bool = False,
) -> Counts:
    blocks = stored_blocks(store)
    tokens = sum(block.tokens for block in blocks)
    threshold = int(min_count or default_min_count(tokens))
    progress.log.info(
        "%s tokens, --min-count %d%s", f"{tokens:,}", threshold, "" if min_count else " (default)"
    )

    def build(folder: Location) -> Stats:
        lexicon, distinct = build_lexicon(get_session(spark), blocks, threshold)
        write_table(folder / layout.part(0), lexicon.to_table())
        return {"words": len(lexicon), "distinct_words": distinct, "lexicon_tokens": lexicon.counts.sum()}

    settings = {"min_count": threshold, "window": window}
    store.ensure(
        Stage(layout.LEXICON, "Building the lexicon", settings, [layout.TOKENS]), build, overwrite=overwrite
    )
    return Counts(store)


def store_kinds(
    counts: Counts, kinds: Collection[str], spark: SparkSession | None, *, overwrite: bool = False
) -> None:
    for kind in KINDS.values():
        if kind.name in kinds:
            _store_targets(counts, kind, spark, overwrite)
            _store_counts(counts, kind, spark, overwrite)


def _store_targets(counts: Counts, kind: Kind, spark: SparkSession | None, overwrite: bool) -> None:
    def build(folder: Location) -> Stats:
        targets = Targets.of_words(counts.lexicon)
        if kind.is_bigram:
            corpus = get_session(spark), stored_blocks(counts.store), counts.lexicon
            targets = frequent_bigrams(*corpus, counts.min_count, ordered=kind.is_labelled)
        if not len(targets):
            progress.log.warning("No %s bigram reaches --min-count %d", kind.name, counts.min_count)
        write_table(folder / layout.part(0), targets.to_table(counts.lexicon))
        return {"targets": len(targets)}

    title = f"Finding {kind.name} targets"
    counts.store.ensure(
        Stage(layout.targets(kind.name), title, needs=[layout.LEXICON], is_quiet=not kind.is_bigram),
        build,
        overwrite=overwrite,
    )


def _store_counts(counts: Counts, kind: Kind, spark: SparkSession | None, overwrite: bool) -> None:
    def build(folder: Location) -> Stats:
        tally = Tally.of_kind(kind, counts.lexicon, counts.targets(kind.name), counts.window)
        if kind.name == "right" and counts.has("left"):
            pairs = tally.occurrences * len(tally.all_offsets)
            return store_transpose(get_session(spark), counts.matrix("left"), pairs, folder).stats()
        return store_tally(get_session(spark), stored_blocks(counts.store), tally, folder).stats()

    title = f"Counting {kind.name} contexts"
    counts.store.ensure(
        Stage(layout.counts(kind.name), title, needs=[layout.targets(kind.name)]), build, overwrite=overwrite
    )

"""The stages of a count. Three scans make them all: the lexicon, the bigram targets, and the contexts."""

from collections.abc import Collection, Sequence

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.counting.bigrams import bigram_counter
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.kinds import KINDS, Kind
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import CountedStage, Counter, scan, store_counted
from addcomp_spark.counting.targets import Targets
from addcomp_spark.counting.word_counts import WordCounter, default_min_count
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats


def check_replacement(store: RunStore, min_count: int | None, blocks: list[StoredBlock]) -> None:
    """A counted run is not given up for a corpus that turns out to have no lexicon."""
    if store.has(layout.LEXICON):
        threshold = min_count or default_min_count(sum(block.tokens for block in blocks))
        scan(store, [WordCounter(threshold)], blocks)


def store_lexicon(
    store: RunStore,
    min_count: int | None,
    window: int,
    *,
    also: Sequence[CountedStage] = (),
    overwrite: bool = False,
) -> Counts:
    """The stages in ``also`` share the scan."""
    tokens = sum(block.tokens for block in stored_blocks(store))
    threshold = int(min_count or default_min_count(tokens))
    progress.log.info(
        "%s tokens, --min-count %d%s", f"{tokens:,}", threshold, "" if min_count else " (default)"
    )

    def finish(folder: Location, results: list[tuple[Lexicon, int]]) -> Stats:
        [(lexicon, distinct)] = results
        write_table(folder / layout.part(0), lexicon.to_table())
        return {"words": len(lexicon), "distinct_words": distinct, "lexicon_tokens": lexicon.counts.sum()}

    settings = {"min_count": threshold, "window": window}
    stage = Stage(layout.LEXICON, "Building the lexicon", settings, [layout.TOKENS], outdates=[layout.REPORT])
    counted = CountedStage(stage, lambda _: [WordCounter(threshold)], finish)
    store_counted(store, [counted, *also], overwrite=overwrite)
    return Counts(store)


def store_targets(
    counts: Counts, kinds: Collection[str], *, also: Sequence[CountedStage] = (), overwrite: bool = False
) -> None:
    """The stages in ``also`` share the scan."""
    stages = [_targets_stage(counts, kind) for kind in KINDS.values() if kind.name in kinds]
    store_counted(counts.store, [*stages, *also], overwrite=overwrite)


def store_contexts(
    counts: Counts, kinds: Collection[str], *, also: Sequence[CountedStage] = (), overwrite: bool = False
) -> None:
    stages = [_counts_stage(counts, kind) for kind in KINDS.values() if kind.name in kinds]
    store_counted(counts.store, [*stages, *also], overwrite=overwrite)


def _targets_stage(counts: Counts, kind: Kind) -> CountedStage:
    def counters(_: Location) -> list[Counter]:
        if not kind.is_bigram:
            return []
        return [bigram_counter(counts.lexicon, counts.min_count, ordered=kind.is_ordered)]

    def finish(folder: Location, bigrams: list[Targets]) -> Stats:
        targets = bigrams[0] if kind.is_bigram else Targets.of_words(counts.lexicon)
        if not len(targets):
            progress.log.warning("No %s bigram reaches --min-count %d", kind.name, counts.min_count)
        write_table(folder / layout.part(0), targets.to_table(counts.lexicon))
        return {"targets": len(targets)}

    name, title = layout.targets(kind.name), "Finding the bigrams"
    return CountedStage(
        Stage(name, title, needs=[layout.LEXICON], is_quiet=not kind.is_bigram), counters, finish
    )


def _counts_stage(counts: Counts, kind: Kind) -> CountedStage:
    def counters(folder: Location) -> list[Counter]:
        return [Contexts.of_kind(kind, counts.lexicon, counts.targets(kind.name), counts.window).into(folder)]

    stage = Stage(layout.counts(kind.name), "Counting contexts", needs=[layout.targets(kind.name)])
    return CountedStage(stage, counters, lambda _, matrices: matrices[0].stats())

"""The stages of ``verdicts/``: the figures of the terms, the frequent bigrams and the listed phrases."""

from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.bias.stage import store_bias
from addcomp_spark.counting.halves import word_half_stage
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import store_contexts, store_targets
from addcomp_spark.phrases.bigrams import written_orders
from addcomp_spark.phrases.contexts import SCHEME, PhraseContexts, count_contexts, read_contexts
from addcomp_spark.phrases.evidence import shares_within_bound
from addcomp_spark.phrases.measure import measure_phrases
from addcomp_spark.phrases.stored import FOUND, LISTED, SCHEMA, TRANSFORM
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats
from addcomp_spark.terms.stored import stage_table
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

_TITLE = "Measuring phrases"
# Parquet readers pass over names that start with an underscore.
_CONTEXTS = "_contexts"
# Measuring so many is the job's peak of memory.
_MANY_PHRASES = 100_000
_COLUMNS = ["phrase", "s", "t", "count", "count_s", "count_t"]


def store_prerequisites(counts: Counts) -> None:
    """What any phrase is measured against: the words' contexts with their halves, and the bigrams' space."""
    store = counts.store
    missing = [kind for kind in SCHEME.kinds if not counts.has(kind)]
    half = [] if store.has(layout.WORD_HALF) else [word_half_stage(counts)]
    store_targets(counts, missing)
    store_contexts(counts, missing, also=half)
    if not store.has(layout.bias(SCHEME.name, "contexts", TRANSFORM)):
        store_bias(Vectors(counts, parse_transform(TRANSFORM)), SCHEME)


def store_verdicts(counts: Counts) -> None:
    store = counts.store
    kinds = [kind for kind in ("unordered", "ordered") if counts.has(kind)]
    needs = [*counts.stages(*SCHEME.kinds), layout.WORD_HALF]
    sources = {
        FOUND: [layout.TERMS, *map(layout.targets, kinds)],
        LISTED: [*store.stages(layout.KEPT_TERMS), *store.stages(layout.LISTED)],
    }
    for name, own in sources.items():
        stage = Stage(name, _TITLE, needs=[*own, *needs])
        if own and not store.is_current(stage):
            store.ensure(stage, partial(_build, counts, name))


def stored_contexts(counts: Counts, stage: str) -> PhraseContexts | None:
    store = counts.store
    if not (store.has(stage) and store.stats(stage)["phrases"]):
        return None
    return read_contexts(counts, store.stored(stage) / _CONTEXTS, store.stats(stage))


def using_temporary(counts: Counts, phrases: pa.Table, use: Callable[[PhraseContexts], pa.Table]) -> pa.Table:
    """For a read-only run: the contexts are counted into a local folder, which lasts for the call."""
    with TemporaryDirectory() as name, progress.step(_TITLE):
        folder = locate(name)
        return use(read_contexts(counts, folder, count_contexts(counts, phrases, folder)))


def _build(counts: Counts, name: str, folder: Location) -> Stats:
    source = layout.TERMS if name == FOUND else layout.KEPT_TERMS
    terms = stage_table(counts.store, source).filter(pc.field("count") > 0)
    terms = terms.append_column("phrase", terms["term"])
    bigrams = written_orders(counts, listed=name == LISTED)
    bigrams = bigrams.filter(~pc.field("phrase").isin(terms["phrase"].combine_chunks()))
    phrases = pa.concat_tables([terms.select(_COLUMNS), bigrams.select(_COLUMNS)])
    if not len(phrases):
        write_table(folder / layout.part(0), SCHEMA.empty_table())
        return {"phrases": 0, "within_bound": []}
    stats = count_contexts(counts, phrases, folder / _CONTEXTS)
    contexts = read_contexts(counts, folder / _CONTEXTS, stats)
    if len(phrases) > _MANY_PHRASES:
        counts.store.engine.make_room()
    figures = measure_phrases(counts, contexts, phrases)
    write_table(folder / layout.part(0), figures)
    shares = shares_within_bound(counts, contexts, terms) if name == FOUND else []
    return stats | {"phrases": len(figures), "within_bound": shares}

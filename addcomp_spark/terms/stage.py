"""The stages ``ngrams`` and ``terms``: exact counts of n-grams, and a ranking of the best."""

import math

import pyarrow as pa

from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.terms.stored import read_terms

DEFAULT_MAX_WORDS = 6


def default_min_count(tokens: int) -> int:
    """3 up to 12M tokens, 10 at 100M and 32 at 1B, so that the n-grams grow more slowly than the text."""
    return max(3, round(math.sqrt(tokens) / 1000))


def term_settings(
    store: RunStore, min_count: int | None = None, max_words: int | None = None
) -> dict[str, int]:
    """Those of the stored list or the defaults, unless a lower threshold or another length is asked for."""
    tokens = store.require(layout.TOKENS, "Run `addcomp count` to its end first.").stats["tokens"]
    earlier = store.settings(layout.TERMS) if store.has(layout.TERMS) else {}
    threshold = earlier.get("min_count", default_min_count(tokens))
    return {
        "min_count": min(threshold, min_count or threshold),
        "max_words": max_words or earlier.get("max_words", DEFAULT_MAX_WORDS),
    }


def store_terms(store: RunStore, min_count: int | None = None, max_words: int | None = None) -> pa.Table:
    """The run's one list of terms, found if need be. A lower threshold or another length replaces it."""
    settings = term_settings(store, min_count, max_words)

    def build(folders: dict[str, Location]) -> list[Stats]:
        stats = search(store, settings["min_count"], settings["max_words"], folders)
        return [settings | stats[name] for name in folders]

    stages = [
        Stage(name, "Finding terms", settings, [layout.TOKENS]) for name in (layout.NGRAMS, layout.TERMS)
    ]
    # Asked first, so that a command that only reads the list prints no progress and loads no Numba.
    if not all(store.is_current(stage, overwrite=True) for stage in stages):
        from addcomp_spark.terms.repeats import store_repeats
        from addcomp_spark.terms.search import search

        store_repeats(store, settings["min_count"])
        store.ensure_together(stages, build, overwrite=True)
    return read_terms(store)

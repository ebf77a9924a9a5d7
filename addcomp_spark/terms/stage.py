"""The stages ``ngrams`` and ``terms``: exact counts of runs of words, and a ranking of the best."""

from __future__ import annotations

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


def store_terms(store: RunStore, min_count: int | None = None, max_words: int | None = None) -> pa.Table:
    """The run's one list of terms, found if need be. A lower threshold or another length replaces it."""
    tokens = store.require(layout.TOKENS, "Run `addcomp count` to its end first.").stats["tokens"]
    earlier = store.settings(layout.TERMS) if store.has(layout.TERMS) else {}
    threshold = earlier.get("min_count", default_min_count(tokens))
    threshold = min(threshold, min_count or threshold)
    longest = max_words or earlier.get("max_words", DEFAULT_MAX_WORDS)
    settings = {"min_count": threshold, "max_words": longest}

    def build(folders: dict[str, Location]) -> list[Stats]:
        from addcomp_spark.terms.search import search  # Only now, since reading a list needs no Numba.

        stats = search(store, threshold, longest, folders)
        return [settings | stats[name] for name in folders]

    names = layout.NGRAMS, layout.TERMS
    stages = [Stage(name, "Finding terms", settings, [layout.TOKENS]) for name in names]
    # Asked first, so that a command that only reads the list prints no progress.
    if not all(store.is_current(stage, overwrite=True) for stage in stages):
        store.ensure_together(stages, build, overwrite=True)
    return read_terms(store)

"""Sentences that repeat, such as footers. Each weighs as one in the search for terms."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.scan import CountedStage, Counter, store_counted
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.vocabulary import frequent_words, vocabulary_stage
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.terms.clauses import ClauseReader, known_words
from addcomp_spark.terms.counters import KeyCounter, KeyCounts

_SHOWN_CHARACTERS = 100


def repeats_stage(store: RunStore, min_count: int) -> CountedStage:
    """A sentence with fewer copies than the terms' threshold cannot make a term by itself."""

    def counters(_: Location) -> list[Counter]:
        reader = ClauseReader(frequent_words(store, min_count))
        return [KeyCounter(partial(_fingerprints, reader), min_count)]

    def finish(folder: Location, found: list[KeyCounts]) -> Stats:
        write_table(folder / layout.part(0), pa.table({"key": found[0].keys, "copies": found[0].counts}))
        return {"sentences": len(found[0].keys)}

    stage = Stage(layout.REPEATS, "Finding repeated sentences", {"min_count": min_count}, [layout.TOKENS])
    return CountedStage(stage, counters, finish)


def store_repeats(store: RunStore, min_count: int) -> None:
    for counted in vocabulary_stage(), repeats_stage(store, min_count):
        if not store.is_current(counted.stage, overwrite=True):
            store_counted(store, [counted], overwrite=True)


def reader_with_repeats(store: RunStore, cache: Location) -> ClauseReader:
    words = frequent_words(store, store.settings(layout.REPEATS)["min_count"])
    repeats = store.table(layout.REPEATS)
    return ClauseReader(words, cache, repeats["key"].to_numpy(), repeats["copies"].to_numpy())


def describe_repeats(store: RunStore, reader: ClauseReader) -> dict[str, Any] | None:
    """How many sentences repeat, the words in their copies, and the one that takes up the most."""
    if not len(reader.repeated):
        return None
    words = known_words(reader.repeated) * (reader.copies - 1)
    worst = words.argmax()
    return {
        "sentences": len(words),
        "words": words.sum(),
        "example": _text(store, reader, reader.repeated[worst])[:_SHOWN_CHARACTERS],
        "copies": reader.copies[worst],
    }


def _fingerprints(reader: ClauseReader, shard: Shard) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for clauses in map(reader.read, shard.stored):
        keys = clauses.fingerprints[known_words(clauses.fingerprints) >= 2]  # Others hold no term.
        yield keys, np.ones(len(keys), np.float32)


def _text(store: RunStore, reader: ClauseReader, fingerprint: int) -> str:
    for stored in stored_blocks(store):
        clauses = reader.read(stored)
        for number in np.flatnonzero(clauses.fingerprints == fingerprint):
            return stored.read_text().sentence(int(number)).text
    raise AssertionError("The sentence was counted in these blocks.")

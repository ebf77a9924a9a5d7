"""Sentences that repeat, such as footers. Each weighs as one in the search for terms."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.scan import scan
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.clauses import ClauseReader, Clauses, known_words
from addcomp_spark.terms.counters import KeyCounter

_SHOWN_CHARACTERS = 100


def with_repeats(store: RunStore, reader: ClauseReader, min_count: int) -> ClauseReader:
    """A sentence with fewer copies than the threshold cannot make a term by itself."""
    (sentences,) = scan(store, [KeyCounter(reader, _sentences, min_count)])
    return replace(reader, repeated=sentences.keys, copies=sentences.counts)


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


def _sentences(clauses: Clauses) -> tuple[np.ndarray, np.ndarray]:
    may_hold_a_term = known_words(clauses.fingerprints) >= 2
    return clauses.sentence_starts[:-1][may_hold_a_term], clauses.fingerprints[may_hold_a_term]


def _text(store: RunStore, reader: ClauseReader, fingerprint: int) -> str:
    for stored in stored_blocks(store):
        clauses = reader.read(stored)
        for number in np.flatnonzero(clauses.fingerprints == fingerprint):
            if text := stored.read_text():
                return text.sentence(int(number)).text
            block, (start, end) = stored.read(), clauses.sentence_starts[number : number + 2]
            return " ".join(block.words.take(block.tokens[start:end]).to_pylist())
    raise AssertionError("The sentence was counted in these blocks.")

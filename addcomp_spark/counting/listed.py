"""Listed phrases: targets at any count, appended to a counted run without changing anything in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from addcomp_spark import progress
from addcomp_spark.counting.contexts import Contexts
from addcomp_spark.counting.finders import OccurrenceCounter, PhraseFinder
from addcomp_spark.counting.kinds import KINDS, Kind
from addcomp_spark.counting.matching import Trie
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.targets import Targets
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats, digest


def can_be_target(counts: Counts, words: Sequence[str]) -> bool:
    return len(words) == 2 and all(word in counts.lexicon.ids for word in words)


def store_listed(counts: Counts, phrases: Sequence[Sequence[str]]) -> None:
    """Append those of the normalised phrases that can be targets to each bigram kind that is counted."""
    kinds = [kind for kind in KINDS.values() if kind.is_bigram and counts.has(kind.name)]
    if not kinds:
        raise InputError(
            "Listed phrases need a bigram kind. Count with unordered or ordered among the --kinds."
        )
    ids = counts.lexicon.ids
    pairs = np.array(
        [[ids[word] for word in words] for words in phrases if can_be_target(counts, words)], np.int64
    ).reshape(-1, 2)
    with counts.store.writing():
        for kind in kinds:
            _store_kind(counts, kind, np.unique(pairs if kind.is_ordered else np.sort(pairs), axis=0))


def _store_kind(counts: Counts, kind: Kind, pairs: np.ndarray) -> None:
    store, title = counts.store, f"Counting listed {kind.name} phrases"
    settings = {"phrases": digest(pairs.tolist())}
    # The stages before this list's own, if it has one already: that may need a repair.
    lists = list(takewhile(lambda name: store.settings(name) != settings, counts.listed_stages(kind.name)))
    earlier, known = [layout.counts(kind.name), *lists], counts.bigrams(kind.name, lists)
    new = pairs[known.find(*pairs.T, ordered=kind.is_ordered) < 0]
    if not len(new):
        progress.log.info("%s: already done", title)
        return

    def build(folder: Location) -> Stats:
        targets = _seen(counts, kind, new)
        stats = {"targets": len(targets), "unseen": len(new) - len(targets), "cells": 0, "parts": []}
        if stats["unseen"]:
            progress.log.warning("%d listed %s phrases never occur", stats["unseen"], kind.name)
        if not len(targets):
            return stats
        file = folder / layout.targets(kind.name) / layout.part(len(known), layout.LISTED)
        write_table(file, targets.to_table(counts.lexicon, len(known)))
        contexts = Contexts.of_kind(kind, counts.lexicon, targets, counts.window)
        [matrix] = scan(store, [contexts.into(folder / layout.counts(kind.name), len(known), layout.LISTED)])
        return stats | matrix.stats()

    store.ensure(
        Stage(layout.listed(kind.name, len(earlier)), title, settings, earlier, adds_files=True), build
    )


def _seen(counts: Counts, kind: Kind, pairs: np.ndarray) -> Targets:
    """The pairs that occur, with their counts, in the order of their ids."""
    wanted = Targets(pairs[:, 0], pairs[:, 1], np.zeros(len(pairs), np.int64), np.ones(len(pairs), bool))
    finder = PhraseFinder(Trie.of_bigrams(counts.lexicon, wanted, ordered=kind.is_ordered))
    [totals] = scan(counts.store, [OccurrenceCounter(finder, len(wanted))])
    return replace(wanted, counts=totals).take(np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)])

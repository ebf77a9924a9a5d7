"""Listed phrases: targets at any count, appended to a counted run without changing anything in it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting.kinds import KINDS, Kind
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stream import Share, share_out, to_stream
from addcomp_spark.counting.tables import Targets
from addcomp_spark.counting.tally import Tally, find_bigrams, store_tally
from addcomp_spark.engine.jobs import map_tasks, parallelism
from addcomp_spark.engine.session import get_session
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_EXAMPLES = 5


def store_listed(counts: Counts, phrases: Sequence[tuple[str, str]], spark: SparkSession | None) -> None:
    """Append the phrases, whose words are normalised already, to each bigram kind that is counted."""
    kinds = [kind for kind in KINDS.values() if kind.is_bigram and counts.has(kind.name)]
    if not kinds:
        raise InputError(
            "Listed phrases need a bigram kind. Count with unordered or ordered among the --kinds."
        )
    ids = counts.lexicon.ids
    distinct = sorted(set(phrases))
    pairs = np.array([(ids[s], ids[t]) for s, t in distinct if s in ids and t in ids], np.int64).reshape(
        -1, 2
    )
    if unknown := [f"{s} {t}" for s, t in distinct if s not in ids or t not in ids]:
        progress.log.warning(
            "%d of %d listed phrases have a word outside the lexicon and are left out: %s%s",
            *(
                len(unknown),
                len(distinct),
                ", ".join(unknown[:_EXAMPLES]),
                ", ..." * (len(unknown) > _EXAMPLES),
            ),
        )
    with counts.store.writing():
        for kind in kinds:
            _store_kind(counts, kind, np.unique(pairs if kind.is_labelled else np.sort(pairs), axis=0), spark)


def _store_kind(counts: Counts, kind: Kind, pairs: np.ndarray, spark: SparkSession | None) -> None:
    store, title = counts.store, f"Counting listed {kind.name} phrases"
    settings = {"phrases": hashlib.sha256(json.dumps(pairs.tolist()).encode()).hexdigest()}
    earlier = counts.stages(kind.name, listed=True)
    known = counts.targets(kind.name, listed=True)
    new = pairs[known.find(*pairs.T, ordered=kind.is_labelled) < 0]
    if not len(new) or any(store.settings(name) == settings for name in earlier):
        progress.log.info("%s: already done", title)
        return

    def build(folder: Location) -> Stats:
        targets = _seen(get_session(spark), counts, kind, new)
        stats = {"targets": len(targets), "unseen": len(new) - len(targets), "cells": 0, "parts": []}
        if stats["unseen"]:
            progress.log.warning("%d listed %s phrases never occur", stats["unseen"], kind.name)
        if not len(targets):
            return stats
        file = folder / layout.targets(kind.name) / layout.part(len(known), layout.LISTED)
        write_table(file, targets.to_table(counts.lexicon, len(known)))
        tally = Tally.of_kind(kind, counts.lexicon, targets, counts.window)
        job = get_session(spark), stored_blocks(store), tally, folder / layout.counts(kind.name)
        return stats | store_tally(*job, first_id=len(known), prefix=layout.LISTED).stats()

    store.ensure(
        Stage(layout.listed(kind.name, len(earlier)), title, settings, earlier, adds_files=True), build
    )


def _seen(spark: SparkSession, counts: Counts, kind: Kind, pairs: np.ndarray) -> Targets:
    """The pairs that occur, with their counts, in the order of their ids."""
    lexicon = counts.lexicon
    wanted = Targets(pairs[:, 0], pairs[:, 1], np.zeros(len(pairs), np.int64), np.ones(len(pairs), bool))

    def count(share: Share) -> np.ndarray:
        found = [
            find_bigrams(wanted, kind.is_labelled, to_stream(b, lexicon, gap=1))[1] for b in share.read()
        ]
        return np.bincount(np.concatenate(found), minlength=len(wanted))

    totals = np.sum(
        map_tasks(spark, share_out(stored_blocks(counts.store), parallelism(spark)), count), axis=0
    )
    return replace(wanted, counts=totals).take(np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)])

"""Matching phrases of any length in a stream of word ids.

From each place, the match grows a word at a time for as long as it is a phrase.
"""

import numpy as np

from addcomp_spark.counting.hashing import ABSENT, LOOK_AHEAD, first_slot, hash_table, slot_of
from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.counting.targets import pair_keys
from addcomp_spark.jit import kernel


def match_phrases(
    phrases: Phrases, targets: np.ndarray, stream: np.ndarray, breaks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The place and the target of each occurrence of a phrase that has a target, by place."""
    table = hash_table(pair_keys(phrases.s, phrases.t))
    can_grow = np.zeros(len(phrases.lexicon) + len(phrases), bool)
    can_grow[phrases.s] = True
    most = len(stream) * (int(phrases.lengths.max(initial=2)) - 1)
    places, found = np.empty(most, np.uint32), np.empty(most, np.int32)
    size = _match(stream, breaks, table, can_grow, targets.astype(np.int32), places, found)
    return places[:size], found[:size]


@kernel
def _match(
    stream: np.ndarray,
    breaks: np.ndarray,
    table: np.ndarray,
    can_grow: np.ndarray,
    targets: np.ndarray,
    places: np.ndarray,
    found: np.ndarray,
) -> int:
    """The stream ends in a gap, which stops every match. Returns the number of occurrences."""
    words, size = len(can_grow) - len(targets), 0
    for place in range(len(stream) - 1):
        coming = min(place + LOOK_AHEAD, len(stream) - 2)
        prefetch(table, first_slot(table, np.int64(stream[coming]) << 32 | stream[coming + 1]))
        unit, end = np.int64(stream[place]), place + 1
        while unit >= 0 and stream[end] >= 0 and can_grow[unit] and not breaks[end]:
            phrase = table[slot_of(table, unit << 32 | stream[end]) + 1]
            if phrase == ABSENT:
                break
            if targets[phrase] >= 0:
                places[size], found[size] = place, targets[phrase]
                size += 1
            unit, end = words + phrase, end + 1
    return size

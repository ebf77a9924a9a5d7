"""Matching phrases of any length in a stream of word ids.

A phrase occurs wherever its two parts follow each other. So the stream is walked from its end, noting which
units start at each place, and every pair of neighbouring units is looked up in a hash table.
"""

import numpy as np

from addcomp_spark.counting.phrases import Phrases
from addcomp_spark.counting.targets import pair_keys
from addcomp_spark.jit import kernel

_EMPTY = -1
_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which scatters keys evenly.

# Open addressing: the key in each slot, and its phrase.
HashTable = tuple[np.ndarray, np.ndarray]


def match_phrases(
    phrases: Phrases, targets: np.ndarray, stream: np.ndarray, breaks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The place and the target of each occurrence of a phrase that has a target, by place."""
    table = hash_table(pair_keys(phrases.s, phrases.t))
    longest = int(phrases.lengths.max(initial=2))
    most = len(stream) * (longest - 1)
    places, found = np.empty(most, np.uint32), np.empty(most, np.int32)
    # For the last few places, in a ring: the unit of each length that starts there.
    units = np.full((1 << longest.bit_length(), longest + 1), _EMPTY, np.int64)
    first = _match(
        stream, breaks, table, len(phrases.lexicon), targets.astype(np.int32), units, places, found
    )
    return places[first:], found[first:]


@kernel
def _match(
    stream: np.ndarray,
    breaks: np.ndarray,
    table: HashTable,
    words: int,
    targets: np.ndarray,
    units: np.ndarray,
    places: np.ndarray,
    found: np.ndarray,
) -> int:
    """Fills ``places`` and ``found`` from their ends, and returns where that stopped."""
    (keys, phrases), ring, first = table, len(units) - 1, len(places)
    for place in range(len(stream) - 2, -1, -1):
        here = np.uint64(place & ring)
        units[here, 1] = stream[np.uint64(place)]
        for length in range(2, units.shape[1]):
            unit = _EMPTY
            for cut in range(1, length):
                s, t = units[here, cut], units[np.uint64((place + cut) & ring), length - cut]
                if s < 0 or t < 0 or breaks[np.uint64(place + cut)]:
                    continue
                phrase = phrases[_slot(keys, s << 32 | t)]
                if phrase != _EMPTY:
                    unit = words + phrase
                    if targets[phrase] >= 0:
                        first -= 1
                        places[first], found[first] = place, targets[phrase]
                    break
            units[here, length] = unit
    return first


def hash_table(keys: np.ndarray) -> HashTable:
    slots = 4 << len(keys).bit_length()
    table = np.full(slots, _EMPTY, np.int64), np.full(slots, _EMPTY, np.int32)
    _fill(table, keys)
    return table


@kernel
def look_up(table: HashTable, wanted: np.ndarray) -> np.ndarray:
    """The place of each among the keys that the table was made of, or -1."""
    (keys, places), found = table, np.empty(len(wanted), np.int32)
    for i, key in enumerate(wanted):
        found[i] = places[_slot(keys, key)]
    return found


@kernel
def _fill(table: HashTable, new_keys: np.ndarray) -> None:
    keys, phrases = table
    for phrase, key in enumerate(new_keys):
        slot = _slot(keys, key)
        keys[slot], phrases[slot] = key, phrase


@kernel
def _slot(keys: np.ndarray, key: int) -> np.uint64:
    """Where the key is, or else the empty slot where it belongs."""
    mask = np.uint64(len(keys) - 1)
    slot = np.uint64(key) * _FIBONACCI >> np.uint64(32) & mask
    while keys[slot] != key and keys[slot] != _EMPTY:
        slot = slot + np.uint64(1) & mask
    return slot

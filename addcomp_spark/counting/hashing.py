"""A hash table from whole numbers to their indices in a list, for use in kernels."""

import numpy as np

from addcomp_spark.jit import kernel

ABSENT = -1
# A large table is not in the cache, so a slot is fetched this many look-ups before its turn.
LOOK_AHEAD = 16
_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which scatters keys evenly.


def hash_table(keys: np.ndarray) -> np.ndarray:
    """Open addressing. A slot is two numbers side by side: a key, and its index among the ``keys``."""
    slots = 2 << len(keys).bit_length()
    table = np.full(2 * slots, ABSENT, np.int64)
    _fill(table, keys)
    return table


def bloom_filter(keys: np.ndarray) -> np.ndarray:
    """Bits that rule out nine in ten absent keys. Unlike the table, they mostly stay in the cache."""
    bits = np.zeros(1 << len(keys).bit_length(), np.uint8)
    _mark(bits, keys)
    return bits


@kernel
def may_hold(bits: np.ndarray, key: int) -> bool:
    byte, mask = _bit_of(bits, key)
    return bits[byte] & mask != 0


@kernel
def first_slot(table: np.ndarray, key: int) -> np.int64:
    # The table's length is a power of two, so this mask leaves an even index within it.
    return np.int64(_scattered(key) & np.uint64(len(table) - 2))


@kernel
def slot_of(table: np.ndarray, key: int) -> np.int64:
    """Where the key is, or else the empty slot where it belongs."""
    slot = first_slot(table, key)
    while table[np.uint64(slot)] != key and table[np.uint64(slot)] != ABSENT:
        slot = (slot + 2) & (len(table) - 1)
    return slot


@kernel
def _scattered(key: int) -> np.uint64:
    return (np.uint64(key) * _FIBONACCI) >> np.uint64(32)


@kernel
def _bit_of(bits: np.ndarray, key: int) -> tuple[np.uint64, np.uint64]:
    hashed = _scattered(key)
    return (hashed >> np.uint64(3)) & np.uint64(len(bits) - 1), np.uint64(1) << (hashed & np.uint64(7))


@kernel
def _mark(bits: np.ndarray, keys: np.ndarray) -> None:
    for key in keys:
        byte, mask = _bit_of(bits, key)
        bits[byte] |= mask


@kernel
def _fill(table: np.ndarray, keys: np.ndarray) -> None:
    for index in range(len(keys)):
        slot = slot_of(table, keys[index])
        table[slot], table[slot + 1] = keys[index], index

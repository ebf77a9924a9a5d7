"""Counting C(W, c): the ways to pick, in the window of a token of c, a position for each word of a set W."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial, prod

import numpy as np
from scipy.sparse import csr_array, vstack

from addcomp_spark.counting import kernels
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.counting.matrix_writer import PartWriter
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.summing import MatrixCounter, add_pieces
from addcomp_spark.errors import InputError
from addcomp_spark.jit import kernel
from addcomp_spark.storage.location import Location

# Lexicon ids in ascending order. A word may stand more than once.
WordSet = tuple[int, ...]
SET_SIZES = (2, 3)

# A set's key is the numbers of its words, which start at 1, as digits of this many bits.
_KEY_BITS = 21
# Picks are added up whenever there are this many, which bounds a task's memory however common the words.
_MAX_BUFFERED_PICKS = 4_000_000


def count_picks(counts: Counts, sets: Sequence[WordSet], folder: Location) -> tuple[StoredMatrix, np.ndarray]:
    """In one pass: a row for each set, then one for each size with the picks of any words; and their sums."""
    finder = PickFinder.of(sets, counts.lexicon, counts.window)
    writer = PartWriter.into(folder, len(counts.lexicon), is_labelled=False)
    counter = MatrixCounter(finder, lambda first, rows: (writer.write(first, rows), rows.sum(axis=1)))
    [written] = scan(counts.store, [counter])
    parts, sums = zip(*written, strict=True)
    return writer.commit(parts), np.concatenate(sums)


@dataclass(frozen=True)
class PickFinder:
    lexicon: Lexicon
    window: int
    numbers: np.ndarray  # of each lexicon word, or 0 if it is in no set
    keys: np.ndarray  # ascending
    set_ids: np.ndarray  # of each key
    orders: np.ndarray  # of each set: the ways to give one choice of positions to its words
    max_pairs: np.ndarray

    @staticmethod
    def of(sets: Sequence[WordSet], lexicon: Lexicon, window: int) -> PickFinder:
        used = np.array(sorted({word for words in sets for word in words}), np.int64)
        if len(used) >> _KEY_BITS:
            raise InputError(f"The sets hold {len(used):,} distinct words. Split them among several files.")
        numbers = np.zeros(len(lexicon), np.int64)
        numbers[used] = np.arange(1, len(used) + 1)
        keys = np.array(
            [sum(numbers[w] << _KEY_BITS * i for i, w in enumerate(words[::-1])) for words in sets], np.int64
        )
        orders = np.array([prod(factorial(words.count(w)) for w in set(words)) for words in sets], np.int64)
        rarest = np.array([lexicon.counts[words[-1]] for words in sets] + [len(lexicon)] * len(SET_SIZES))
        return PickFinder(
            lexicon, window, numbers, np.sort(keys), np.argsort(keys), orders, 2 * window * rarest
        )

    @property
    def width(self) -> int:
        return len(self.lexicon)

    def rows(self, shard: Shard, buckets: Sequence[range]) -> Iterator[kernels.SparseRows]:
        of_any = np.zeros((len(SET_SIZES), len(self.lexicon)), np.int64)
        pieces = self._pieces(shard.stream(self.lexicon, self.window), of_any)
        of_sets = add_pieces(pieces, (len(self.keys), len(self.lexicon)))
        of_sets.data *= np.repeat(self.orders, np.diff(of_sets.indptr))
        picks = vstack([of_sets, csr_array(of_any)], format="csr")
        for bucket in buckets:
            rows = picks[bucket.start : bucket.stop]
            yield rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int64)

    def _pieces(self, stream: np.ndarray, of_any: np.ndarray) -> Iterator[bytes]:
        centre, here = self.window, np.zeros(1, np.int64)
        while centre < len(stream) - self.window:
            centres, sets, centre = _find_picks(
                stream,
                centre,
                self.window,
                (self.numbers, self.keys, self.set_ids),
                of_any,
                _MAX_BUFFERED_PICKS,
            )
            index = kernels.group_positions(centres, sets, len(self.keys))
            yield kernels.pack(*kernels.gather(stream, *index, here, here, len(self.lexicon))).tobytes()


@kernel
def _find_picks(
    stream: np.ndarray,
    centre: int,
    window: int,
    wanted: tuple[np.ndarray, np.ndarray, np.ndarray],
    of_any: np.ndarray,
    enough: int,
) -> tuple[np.ndarray, np.ndarray, int]:
    """The centre and the set of each choice of positions, and the centre at which there were enough."""
    numbers, keys, set_ids = wanted
    capacity = enough + (2 * window) ** 3
    centres, sets, found = np.empty(capacity, np.uint32), np.empty(capacity, np.int32), 0
    seen, has_triples = np.empty(2 * window, np.int64), np.any(keys >> 2 * _KEY_BITS)
    while centre < len(stream) - window and found < enough:
        if stream[centre] >= 0:
            known, size = _read_window(stream, centre, window, numbers, seen)
            of_any[0, stream[centre]] += known * (known - 1)
            of_any[1, stream[centre]] += known * (known - 1) * (known - 2)
            for i in range(size):
                for j in range(i + 1, size):
                    pair = seen[i] << _KEY_BITS | seen[j]
                    for k in range(j, size if has_triples else j + 1):
                        key = pair if k == j else pair << _KEY_BITS | seen[k]
                        index = np.searchsorted(keys, key)
                        if index < len(keys) and keys[index] == key:
                            centres[found], sets[found] = centre, set_ids[index]
                            found += 1
        centre += 1
    return centres[:found], sets[:found], centre


@kernel
def _read_window(
    stream: np.ndarray, centre: int, window: int, numbers: np.ndarray, seen: np.ndarray
) -> tuple[int, int]:
    """How many words of the window are in the lexicon, and how many in a set (sorted into ``seen``)."""
    known, size = 0, 0
    for position in range(centre - window, centre + window + 1):
        if position == centre or stream[position] < 0:
            continue
        known += 1
        number = numbers[stream[position]]
        if number > 0:
            index = size
            while index > 0 and seen[index - 1] > number:
                seen[index] = seen[index - 1]
                index -= 1
            seen[index] = number
            size += 1
    return known, size

"""The counter's inner loops. Each sums one row at a time in a dense accumulator that stays in cache.

Rows are CSR triples (counts, columns, starts). For the shuffle they are packed as variable-length
integers: a row's number of cells, then for each cell its distance from the last column, doubled, plus one
if a count other than 1 follows.

Arrays are made outside the kernels, which then compile several times sooner. Space that is never written
takes no memory. Indices are cast to unsigned to spare Numba's test for negative ones.
"""

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.prefetch import prefetch
from addcomp_spark.jit import kernel

SparseRows = tuple[np.ndarray, np.ndarray, np.ndarray]
# The sums by column, the columns touched so far, and a fine and a coarse bitmap for sorting those.
Accumulator = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]

# Multiplying a 64-bit power of two by this de Bruijn number leaves a distinct value in the top six bits.
_DE_BRUIJN = np.uint64(0x03F79D71B4CB0A89)
_BIT_POSITIONS = np.argsort((np.uint64(1) << np.arange(64, dtype=np.uint64)) * _DE_BRUIJN >> np.uint64(58))
_MAX_PACKED_BYTES = 10
# A target's occurrences lie all over the stream, so each window is fetched this many turns before its own.
_LOOK_AHEAD = 12


def group_positions(positions: np.ndarray, targets: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: the positions by target, and where each target's begin."""
    starts, grouped = np.zeros(size + 2, np.int64), np.empty_like(positions)
    _group(positions, targets, starts, grouped)
    return grouped, starts[:-1]


def gather(
    stream: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    first_columns: np.ndarray,
    width: int,
    extra_words: np.ndarray | None = None,
) -> SparseRows:
    """Count the contexts round each target's positions. Each offset has its label's first column.

    A target with ``extra_words`` is longer than the offsets assume, so those after it move on by that many.
    """
    extra = np.zeros(len(starts) - 1, np.int64) if extra_words is None else extra_words
    rows = empty_rows(len(starts) - 1, np.minimum(np.diff(starts) * len(offsets), width).sum())
    _gather(stream, positions, starts, offsets, first_columns, extra, new_accumulator(width), rows)
    return trimmed(*rows)


def pack(counts: np.ndarray, columns: np.ndarray, starts: np.ndarray) -> np.ndarray:
    packed = np.empty(_MAX_PACKED_BYTES * (2 * len(counts) + len(starts)), np.uint8)
    return packed[: _pack(counts, columns, starts, packed)]


def add_packed(packed: np.ndarray, cursors: np.ndarray, height: int, width: int) -> SparseRows:
    """The sum of packed matrices of one shape, which lie end to end and begin at ``cursors``."""
    rows = empty_rows(height, min(len(packed), height * width))
    _add_packed(packed, cursors, new_accumulator(width), rows)
    return trimmed(*rows)


def new_accumulator(width: int) -> Accumulator:
    fine, coarse = (np.zeros((width >> shift) + 1, np.uint64) for shift in (6, 12))
    return np.zeros(width + 1, np.int64), np.empty(width + 1, np.uint32), fine, coarse


def empty_rows(height: int, cells: int) -> SparseRows:
    return np.empty(cells, np.int64), np.empty(cells, np.int32), np.zeros(height + 1, np.int64)


def trimmed(counts: np.ndarray, columns: np.ndarray, starts: np.ndarray) -> SparseRows:
    return counts[: starts[-1]], columns[: starts[-1]], starts


def as_rows(matrix: csr_array) -> SparseRows:
    return matrix.data, matrix.indices, matrix.indptr


def as_matrix(rows: SparseRows, width: int) -> csr_array:
    counts, columns, starts = trimmed(*rows)
    # With wider starts, SciPy would copy the columns to match.
    return csr_array((counts, columns, starts.astype(columns.dtype)), shape=(len(starts) - 1, width))


@kernel
def _group(positions: np.ndarray, targets: np.ndarray, starts: np.ndarray, grouped: np.ndarray) -> None:
    for i in range(len(targets)):
        starts[np.uint64(targets[i] + 2)] += 1
    for i in range(1, len(starts)):
        starts[i] += starts[i - 1]
    for i in range(len(targets)):
        group = np.uint64(targets[i] + 1)
        grouped[np.uint64(starts[group])] = positions[i]
        starts[group] += 1


@kernel
def _gather(
    stream: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    usual_offsets: np.ndarray,
    first_columns: np.ndarray,
    extra_words: np.ndarray,
    accumulator: Accumulator,
    rows: SparseRows,
) -> None:
    sums, touched, _, _ = accumulator
    spare, earliest, latest = len(sums) - 1, min(usual_offsets), max(usual_offsets)
    offsets = usual_offsets.copy()
    sums[spare] = 1  # Tokens that are no contexts land here, which is quicker than a branch round them.
    for row in range(len(starts) - 1):
        for i, offset in enumerate(usual_offsets):
            offsets[i] = offset + extra_words[row] if offset > 0 else offset
        found = np.int64(0)
        for occurrence in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            position = positions[occurrence]
            coming = positions[np.uint64(np.minimum(np.int64(occurrence) + _LOOK_AHEAD, len(positions) - 1))]
            prefetch(stream, coming + earliest)
            prefetch(stream, coming + latest)
            for i in range(len(offsets)):
                word = stream[np.uint64(position + offsets[i])]
                column = np.uint64(first_columns[i] + word if word >= 0 else spare)
                touched[np.uint64(found)] = column
                found += sums[column] == 0
                sums[column] += 1
        drain(accumulator, found, rows, row)


@kernel
def _add_packed(packed: np.ndarray, cursors: np.ndarray, accumulator: Accumulator, rows: SparseRows) -> None:
    sums, touched, _, _ = accumulator
    for row in range(len(rows[2]) - 1):
        found = np.int64(0)
        for piece in range(len(cursors)):
            cells, cursor = _take(packed, cursors[piece])
            column = 0
            for _ in range(cells):
                step, cursor = _take(packed, cursor)
                count, cursor = _take(packed, cursor) if step & 1 else (1, cursor)
                column += step >> 1
                touched[np.uint64(found)] = column
                found += sums[np.uint64(column)] == 0
                sums[np.uint64(column)] += count
            cursors[piece] = cursor
        drain(accumulator, found, rows, row)


@kernel
def drain(accumulator: Accumulator, found: np.int64, rows: SparseRows, row: int) -> None:
    """Move the touched cells into the row, in column order."""
    (sums, touched, fine, coarse), (counts, columns, starts) = accumulator, rows
    one, end = np.uint64(1), np.uint64(starts[row])
    starts[row + 1] = starts[row] + found
    for i in range(found):
        fine[np.uint64(touched[i] >> 6)] |= one << np.uint64(touched[i] & 63)
        coarse[np.uint64(touched[i] >> 12)] |= one << np.uint64(touched[i] >> 6 & 63)
    for high in range(len(coarse) if found else 0):
        while coarse[high]:
            middle = high << 6 | _lowest_bit(coarse[high])
            coarse[high] &= coarse[high] - one
            bits, fine[middle] = fine[middle], 0
            while bits:
                column = np.uint64(middle << 6 | _lowest_bit(bits))
                counts[end], columns[end], sums[column] = sums[column], column, 0
                bits &= bits - one
                end += one


@kernel
def _lowest_bit(bits: np.uint64) -> int:
    return _BIT_POSITIONS[(bits & (~bits + np.uint64(1))) * _DE_BRUIJN >> np.uint64(58)]


@kernel
def _pack(counts: np.ndarray, columns: np.ndarray, starts: np.ndarray, packed: np.ndarray) -> int:
    end = np.int64(0)
    for row in range(len(starts) - 1):
        end, last = _put(packed, end, np.int64(starts[row + 1] - starts[row])), 0
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            end = _put(packed, end, 2 * (columns[cell] - last) + (counts[cell] != 1))
            if counts[cell] != 1:
                end = _put(packed, end, counts[cell])
            last = columns[cell]
    return int(end)


@kernel
def _put(packed: np.ndarray, end: np.int64, value: np.int64) -> np.int64:
    while value >= 128:
        packed[np.uint64(end)] = value & 127 | 128
        value >>= 7
        end += 1
    packed[np.uint64(end)] = value
    return end + 1


@kernel
def _take(packed: np.ndarray, cursor: int) -> tuple[int, int]:
    value, shift = 0, 0
    while packed[np.uint64(cursor)] >= 128:
        value |= (packed[np.uint64(cursor)] & 127) << shift
        shift += 7
        cursor += 1
    return value | packed[np.uint64(cursor)] << shift, cursor + 1


@kernel
def copy_sentences(values: np.ndarray, lengths: np.ndarray, out: np.ndarray, position: int, gap: int) -> int:
    """Each sentence's values, with a gap after it. Returns the position of the next sentence."""
    read = 0
    for length in lengths:
        for i in range(length):
            out[np.uint64(position + i)] = values[np.uint64(read + i)]
        read += length
        position += length + gap
    return position

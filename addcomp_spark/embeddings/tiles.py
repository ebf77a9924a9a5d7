"""A sparse matrix cut into tiles so small that the vectors of a tile's rows and columns stay in cache.

Ids go to the bands in turn, so every band has frequent and rare words and the tiles are about equally
full. The layout depends on the matrix alone, not on how it was partitioned or on the number of cores.
"""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark import machine, progress
from addcomp_spark.embeddings.file_array import FileArray
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.jit import fast_kernel, kernel

# Reads a matrix from the top, some rows at a time. It is called more than once.
Blocks = Callable[[], Iterable[csr_array]]
# For each cell its row and column within its tile, and its value.
Cells = tuple[np.ndarray, np.ndarray, np.ndarray]
# For each row the first tile of its band, and its position; for each column its band and its position.
Positions = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Placed = tuple[csr_array, Positions]

# 256 vectors of 200 floats, for rows and columns and for their gradients, fill an L2 cache of 1 MiB.
SIDE = 256
_CELL_TYPES = (np.uint16, np.uint16, np.float32)
_BYTES_PER_CELL = 8


@dataclass(frozen=True)
class Axis:
    """Where each row, or each column, lies: in which band, and at which position there."""

    bands: int
    band_of: np.ndarray
    offset_of: np.ndarray

    @staticmethod
    def by_weight(weights: np.ndarray, bands: int) -> Axis:
        """The heaviest ids get the first positions."""
        ranks = np.argsort(np.argsort(-weights, kind="stable")).astype(np.uint32)
        return Axis(bands, ranks % np.uint32(bands), ranks // np.uint32(bands))

    @staticmethod
    def in_order(size: int, bands: int) -> Axis:
        """Each band is a run of ids."""
        return Axis(bands, *np.divmod(np.arange(size, dtype=np.uint32), np.uint32(-(-size // bands))))

    def __len__(self) -> int:
        return len(self.band_of)

    def zeros(self, *shape: int, dtype: type = np.float32) -> np.ndarray:
        return np.zeros((self.bands, -(-len(self) // self.bands), *shape), dtype)

    def spread(self, by_id: np.ndarray) -> np.ndarray:
        """Float32, by band and position, with zeros in the last positions where a band is short."""
        banded = self.zeros(*by_id.shape[1:])
        banded[self.band_of, self.offset_of] = by_id
        return banded

    def collect(self, banded: np.ndarray) -> np.ndarray:
        return banded[self.band_of, self.offset_of]


@dataclass(frozen=True)
class Tiles:
    rows: Axis
    columns: Axis
    cells: Cells | tuple[FileArray, ...]
    # Where the cells of each tile begin. The tiles lie in the order of their row bands.
    starts: np.ndarray

    @staticmethod
    def cut(blocks: Blocks, rows: Axis, columns: Axis) -> Tiles:
        def placed() -> Iterator[Placed]:
            first = 0
            for block in blocks():
                own = slice(first, first := first + block.shape[0])
                yield (
                    block,
                    (rows.band_of[own] * rows.bands, rows.offset_of[own], columns.band_of, columns.offset_of),
                )

        starts = _tile_starts(placed(), rows.bands**2)
        needed, allowed = starts[-1] * _BYTES_PER_CELL, machine.memory_to_hold()
        if needed <= allowed:
            return Tiles(rows, columns, _in_memory(placed(), starts), starts)
        message = "The matrix needs %s and may take %s (see --memory), so it is streamed from %s"
        sizes = machine.format_size(needed), machine.format_size(allowed)
        progress.log.info(message, *sizes, tempfile.gettempdir())
        return Tiles(rows, columns, _on_disk(placed(), starts), starts)

    @staticmethod
    def of(matrix: csr_array) -> Tiles:
        """A row's products add up from left to right, so they round alike whatever rows come with it."""
        rows, columns = banded_axes(*map(np.ones, matrix.shape))
        return Tiles.cut(lambda: [matrix], rows, Axis.in_order(len(columns), columns.bands))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def bands(self) -> int:
        return self.rows.bands

    def tile(self, row_band: int, column_band: int) -> Cells:
        number = row_band * self.bands + column_band
        return self._between(self.starts[number], self.starts[number + 1])

    def times(self, dense: np.ndarray, *, transposed: bool = False) -> np.ndarray:
        """The product of the matrix, or of its transpose, with a dense one."""
        outer, inner = (self.columns, self.rows) if transposed else (self.rows, self.columns)
        banded, product = inner.spread(dense), outer.zeros(dense.shape[1])

        def multiply(band: int) -> None:
            if transposed:
                (of, to, values), starts = self._column_band(band)
            else:
                (to, of, values), starts = self._row_band(band)
            _multiply(to, of, values, starts, banded, product[band])

        thread_map(multiply, range(self.bands))
        return outer.collect(product)

    def sums(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each row and of each column, in double precision."""
        of_rows, of_columns = self.rows.zeros(dtype=np.float64), self.columns.zeros(dtype=np.float64)
        for band in range(self.bands):
            _add_up(*self._row_band(band), of_rows[band], of_columns)
        return self.rows.collect(of_rows), self.columns.collect(of_columns)

    def _row_band(self, band: int) -> tuple[Cells, np.ndarray]:
        """Its cells, and where each of its tiles begins among them."""
        starts = self.starts[band * self.bands : (band + 1) * self.bands + 1]
        return self._between(starts[0], starts[-1]), starts - starts[0]

    def _column_band(self, band: int) -> tuple[Cells, np.ndarray]:
        tiles = [self.tile(row_band, band) for row_band in range(self.bands)]
        starts = np.cumsum([0, *(len(values) for _, _, values in tiles)])
        rows, columns, values = map(np.concatenate, zip(*tiles, strict=True))
        return (rows, columns, values), starts

    def _between(self, start: int, stop: int) -> Cells:
        rows, columns, values = self.cells
        return rows[start:stop], columns[start:stop], values[start:stop]


def banded_axes(
    row_weights: np.ndarray, column_weights: np.ndarray, *, side: int = SIDE, max_bands: float = math.inf
) -> tuple[Axis, Axis]:
    """Axes for tiles of about ``side``² entries, or larger ones where that would take over ``max_bands``."""
    sizes = len(row_weights), len(column_weights)
    wanted = min(math.sqrt(math.prod(sizes)) / side, max_bands)
    bands = math.ceil(max(wanted, max(sizes) / 2**16, 1))  # A position has 16 bits.
    return Axis.by_weight(row_weights, bands), Axis.by_weight(column_weights, bands)


def _tile_starts(blocks: Iterable[Placed], tiles: int) -> np.ndarray:
    sizes = np.zeros(tiles, np.int64)
    for block, positions in blocks:
        _measure(block.indices, block.indptr, positions, sizes)
    return np.concatenate([[0], np.cumsum(sizes)])


def _in_memory(blocks: Iterable[Placed], starts: np.ndarray) -> Cells:
    rows, columns, values = (np.empty(starts[-1], dtype) for dtype in _CELL_TYPES)
    cells, cursors = (rows, columns, values), starts.copy()
    for block, positions in blocks:
        _fill(
            block.data.astype(np.float32, copy=False), block.indices, block.indptr, positions, cells, cursors
        )
    return cells


def _on_disk(blocks: Iterable[Placed], starts: np.ndarray) -> tuple[FileArray, ...]:
    """Each block is tiled in memory, and then adds a run of cells to every tile."""
    files, cursors = tuple(map(FileArray, _CELL_TYPES)), starts[:-1].copy()
    for block in blocks:
        own = _tile_starts([block], len(cursors))
        for file, array in zip(files, _in_memory([block], own), strict=True):
            for number in np.flatnonzero(np.diff(own)):
                file.write(cursors[number], array[own[number] : own[number + 1]])
        cursors += np.diff(own)
    return files


@kernel
def _measure(indices: np.ndarray, starts: np.ndarray, positions: Positions, sizes: np.ndarray) -> None:
    first_tiles, _, column_bands, _ = positions
    for row in range(len(starts) - 1):
        for column in indices[starts[row] : starts[row + 1]]:
            sizes[first_tiles[row] + column_bands[np.uint32(column)]] += 1


@kernel
def _fill(
    data: np.ndarray,
    indices: np.ndarray,
    starts: np.ndarray,
    positions: Positions,
    cells: Cells,
    cursors: np.ndarray,
) -> None:
    (first_tiles, row_positions, column_bands, column_positions), (rows, columns, values) = positions, cells
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(indices[cell])
            home = first_tiles[row] + column_bands[column]
            to = np.uint64(cursors[home])
            rows[to], columns[to], values[to] = row_positions[row], column_positions[column], data[cell]
            cursors[home] += 1


@fast_kernel
def add_products(
    to: np.ndarray, of: np.ndarray, values: np.ndarray, dense: np.ndarray, sums: np.ndarray
) -> None:
    """sums[to] += value · dense[of], for each cell."""
    for cell in range(len(values)):
        i, j, value = to[cell], of[cell], values[cell]
        for k in range(dense.shape[1]):
            sums[i, k] += value * dense[j, k]


@kernel
def _multiply(
    to: np.ndarray,
    of: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    dense: np.ndarray,
    sums: np.ndarray,
) -> None:
    for band in range(len(dense)):
        start, stop = starts[band], starts[band + 1]
        add_products(to[start:stop], of[start:stop], values[start:stop], dense[band], sums)


@kernel
def _add_up(cells: Cells, starts: np.ndarray, of_rows: np.ndarray, of_columns: np.ndarray) -> None:
    rows, columns, values = cells
    for band in range(len(of_columns)):
        for cell in range(starts[band], starts[band + 1]):
            of_rows[rows[cell]] += values[cell]
            of_columns[band, columns[cell]] += values[cell]

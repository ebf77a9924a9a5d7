"""The order in which training visits tiles.

The tiles of a round share no row and no column (Gemulla, Nijkamp, Haas and Sismanis 2011). So threads need no
locks, and the result is the same on any number of them. An epoch of ``bands`` rounds takes each tile once.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from addcomp_spark import machine, progress

# Takes the round's number, a row band and a column band.
TileUpdate = Callable[[int, int, int], None]
# Larger than the blocks into which BLAS cuts a product.
_WARM_UP_SIDE = 600
# It is repeated now and then, since threads that do not overlap warm up the same buffer.
_WARM_UP_ROUNDS = 96


def run_rounds(step: TileUpdate, bands: int, rounds: int, rng: np.random.Generator) -> None:
    threads = min(bands, machine.cores())
    with ThreadPoolExecutor(threads) as pool:
        for number in range(rounds):
            if number % _WARM_UP_ROUNDS == 0:
                list(pool.map(_warm_up_blas, range(threads)))
            if number % bands == 0:
                rows, columns = rng.permutation(bands), rng.permutation(bands)
            tiles = np.stack([rows, np.roll(columns, number)], axis=1)
            list(pool.map(partial(_take_steps, step, number), np.array_split(tiles, threads)))
            progress.advance(number + 1, rounds)


def _warm_up_blas(_: int) -> None:
    """OpenBLAS prefetches past the part of its buffer that a small product fills.

    While those pages are unmapped, products can be three times slower. A large product maps them.
    """
    square = np.ones((_WARM_UP_SIDE, _WARM_UP_SIDE), np.float32)
    np.matmul(square, square)


def _take_steps(step: TileUpdate, number: int, tiles: np.ndarray) -> None:
    for row_band, column_band in tiles.tolist():
        step(number, row_band, column_band)

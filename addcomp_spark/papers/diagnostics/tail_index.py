"""The index of the ratios' tail, from all targets at once and free of sampling noise.

A context that is seen once has the ratio 1/(Np), for a target with N context tokens. So the ratios of rare
contexts follow the lexicon's own Zipf law, even in shuffled text, and a fit to one target may find that.
"""

from collections.abc import Iterable

import numpy as np

# Where the tail starts in the paper's χ² test.
TAIL_START = 16
# A pair of target and context takes part if it needs 10 co-occurrences to reach the tail. This does not
# depend on its ratio, so it leaves the tail's shape as it is.
MIN_EXPECTED = 10 / TAIL_START
# The estimate's relative error is 1/√ratios.
_MIN_RATIOS = 100


def pooled_index(batches: Iterable[np.ndarray]) -> float | None:
    """Hill's estimate, which is the α of greatest likelihood. None if too few ratios are in the tail."""
    size, total = 0, 0.0
    for ratios in batches:
        logs = np.log(ratios[ratios > TAIL_START] / TAIL_START)
        size, total = size + len(logs), total + float(logs.sum())
    return size / total if size >= _MIN_RATIOS else None

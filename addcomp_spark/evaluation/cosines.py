"""The cosines that a system gives to pairs of texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import cosines, tensor_cosines

Pairs = Sequence[tuple[str, ...]]

# An unreduced vector is as long as the lexicon.
_PAIRS_PER_BATCH = 128


def pair_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """A pair that the system cannot encode gets a neutral cosine: the median of the others."""
    encodable = set(filter(system.can_encode, {text for pair in pairs for text in pair}))
    indices = [index for index, pair in enumerate(pairs) if encodable.issuperset(pair)]
    if not indices:
        return np.zeros(len(pairs))
    found = []
    for batch in _batches(indices):
        a, b = (system.encode([pairs[index][side] for index in batch]) for side in (0, 1))
        found.append(cosines(a, b))
    known = np.concatenate(found)
    every = np.full(len(pairs), np.median(known))
    every[indices] = known
    return every


def tensor_product_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """NaN unless a pair is two covered phrases of one length."""
    terms = [[system.vocabulary.find(text) or () for text in pair] for pair in pairs]
    by_length = defaultdict(list)
    for index, (a, b) in enumerate(terms):
        if len(a) == len(b) > 1:
            by_length[len(a)].append(index)
    found = np.full(len(pairs), np.nan)
    for indices in by_length.values():
        for batch in _batches(indices):
            firsts, seconds = zip(*(terms[index] for index in batch), strict=True)
            found[batch] = tensor_cosines(system.vectors, firsts, seconds)
    return found


def _batches(indices: list[int]) -> list[list[int]]:
    return [indices[start : start + _PAIRS_PER_BATCH] for start in range(0, len(indices), _PAIRS_PER_BATCH)]

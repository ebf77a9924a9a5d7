"""The cosines that a system gives to pairs of texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import tensor_cosines

Pairs = Sequence[tuple[str, ...]]

# An unreduced vector is as long as the lexicon.
_PAIRS_A_BATCH = 128


def pair_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """A pair that the system cannot encode gets a neutral cosine: the median of the others."""
    texts = list({text for pair in pairs for text in pair})
    encodable = {text for text, can in zip(texts, system.can_encode(texts), strict=True) if can}
    places = [place for place, pair in enumerate(pairs) if encodable.issuperset(pair)]
    if not places:
        return np.zeros(len(pairs))
    encode, found = system.encoder(encodable), []
    for batch in _batches(places):
        a, b = (encode([pairs[place][side] for place in batch]).astype(float) for side in (0, 1))
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        found.append(np.sum(a * b, axis=1) / np.where(lengths > 0, lengths, 1))
    # Rounded, so that equal vectors tie at 1 and rounding error cannot rank them.
    known = np.round(np.concatenate(found), 10)
    cosines = np.full(len(pairs), np.median(known))
    cosines[places] = known
    return cosines


def tensor_product_cosines(system: System, pairs: Pairs) -> np.ndarray:
    """NaN unless a pair is two covered phrases of one length."""
    terms = [[system.vocabulary.find(text) or () for text in pair] for pair in pairs]
    by_length = defaultdict(list)
    for place, (a, b) in enumerate(terms):
        if len(a) == len(b) > 1:
            by_length[len(a)].append(place)
    cosines = np.full(len(pairs), np.nan)
    for places in by_length.values():
        vectors = system.vectors(term for place in places for term in terms[place])
        for batch in _batches(places):
            firsts, seconds = zip(*(terms[place] for place in batch), strict=True)
            cosines[batch] = tensor_cosines(vectors, firsts, seconds)
    return cosines


def _batches(places: list[int]) -> list[list[int]]:
    return [places[start : start + _PAIRS_A_BATCH] for start in range(0, len(places), _PAIRS_A_BATCH)]

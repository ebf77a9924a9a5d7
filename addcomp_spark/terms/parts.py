"""Splitting a run of words into two parts, s and t."""

from typing import Any

import numpy as np

from addcomp_spark.counting.ngrams import Ngrams


def split_products(ngrams: Ngrams, counts: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Row k is the product of the parts' counts if s has k + 1 words, or NaN if the run is too short."""
    lengths = ngrams.lengths[units]
    products = np.full((lengths.max(initial=2) - 1, len(units)), np.nan)
    for words, row in enumerate(products, 1):
        can = np.flatnonzero(lengths > words)
        s, t = ngrams.prefixes(units[can], words), ngrams.suffixes(units[can], lengths[can] - words)
        row[can] = counts[s].astype(np.float64) * counts[t]
    return products


def two_parts(ngrams: Ngrams, counts: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The split with the least product, and so the tightest bound. Of equals, the one furthest left."""
    words = 1 + np.nanargmin(split_products(ngrams, counts, units), axis=0)
    return ngrams.prefixes(units, words), ngrams.suffixes(units, ngrams.lengths[units] - words)


def counted_columns(ngrams: Ngrams, counts: np.ndarray, units: np.ndarray) -> dict[str, Any]:
    """The columns of a term and of its parts."""
    s, t = two_parts(ngrams, counts, units)
    return {
        "term": ngrams.texts(units),
        "words": ngrams.lengths[units],
        "count": counts[units],
        "s": ngrams.texts(s),
        "t": ngrams.texts(t),
        "count_s": counts[s],
        "count_t": counts[t],
    }

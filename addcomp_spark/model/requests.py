"""Checking the texts and vectors that a caller gives, one at a time or in a batch."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.lengths import to_unit


class Queries(NamedTuple):
    vectors: np.ndarray  # of length 1
    texts: list[str]  # empty for a query that was a vector
    is_batch: bool


def require_text(text: Any) -> str:
    if not isinstance(text, str):
        raise InputError(f"A text is a string, not {text!r:.60}.")
    return text


def require_texts(texts: Any) -> list[str]:
    if not isinstance(texts, Iterable) or isinstance(texts, bytes):
        raise InputError(f"Give a string or a list of strings, not {texts!r:.60}.")
    batch = _items(texts)
    for index, text in enumerate(batch):
        if not isinstance(text, str):
            raise InputError(f"A text is a string, but the one at index {index} is {text!r:.60}.")
    return batch


def read_queries(query: Any, encode: Callable[[str], np.ndarray], dim: int) -> Queries:
    """A query is a text or a vector, and a batch is any iterable of queries."""
    is_single = isinstance(query, str | bytes) or not isinstance(query, Iterable)
    items = [query] if is_single else _items(query)
    if not is_single and items and isinstance(items[0], Real):
        is_single, items = True, [items]
    vectors = np.empty((len(items), dim), np.float32)
    for index, item in enumerate(items):
        vectors[index] = encode(item) if isinstance(item, str) else _vector(item, dim)
    return Queries(vectors, [item if isinstance(item, str) else "" for item in items], not is_single)


def _items(batch: Iterable[Any]) -> list[Any]:
    if isinstance(batch, Mapping) or hasattr(batch, "columns"):  # Iterating would give the names.
        raise InputError(
            f'Pass one column of the {type(batch).__name__}, such as data["text"], or a list of strings. '
            "For a Spark DataFrame, use with_vectors."
        )
    return list(batch)


def _vector(numbers: Any, dim: int) -> np.ndarray:
    try:
        vector = np.asarray(numbers, np.float64)
    except (TypeError, ValueError):
        vector = np.empty(0)
    if vector.shape != (dim,):
        raise InputError(f"A query is a string or a vector of {dim} numbers, not {numbers!r:.60}.")
    if not np.isfinite(vector).all() or not vector.any():
        raise InputError("A vector that is all zeros, or holds NaN or infinity, has no neighbours.")
    return to_unit(vector[None])[0][0]

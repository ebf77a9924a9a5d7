"""What many terms mean, for a page: their neighbours, their places on a map, and what composing misses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import vstack
from threadpoolctl import threadpool_limits

from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.stored import DEFAULT_NAME, embedding_names, has_model, stored_model
from addcomp_spark.model.model import Model
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

_SHOWN = 8
_MAPPED = 600
_LEAST_MAPPED = 10
_PERPLEXITY = 15
# A context is mistaken if its count is off by this factor, and the larger figure is at least this too.
_MISTAKEN = 3


class Meanings(NamedTuple):
    # For each term: the words and terms nearest to its own vector, and to the one composed from its words.
    neighbours: dict[str, list[str]]
    composed: dict[str, list[str]]
    # For the first terms: a row of two coordinates from 0 to 1.
    places: np.ndarray


class Mistakes(NamedTuple):
    """Contexts of a term, against the average of its two parts'."""

    missed: list[str]
    expected: list[str]


def term_meanings(store: RunStore, terms: Sequence[str]) -> Meanings | None:
    """None if the run has no embedding that gives terms vectors of their own."""
    names = [name for name in embedding_names(store) if has_model(store, name)]
    if not names:
        return None
    model = Model(stored_model(store, DEFAULT_NAME if DEFAULT_NAME in names else names[0]))

    def nearest(vectors: np.ndarray) -> dict[str, list[str]]:
        found = zip(terms, model.similar(vectors, _SHOWN + 1), strict=True)
        return {term: [row["text"] for row in rows if row["text"] != term][:_SHOWN] for term, rows in found}

    own = model.encode(terms)
    return Meanings(nearest(own), nearest(model.encode(terms, composed=True)), _map(own[:_MAPPED]))


def composing_mistakes(store: RunStore, terms: Sequence[str]) -> list[Mistakes | None]:
    """None for a term whose contexts have not been counted."""
    found: list[Mistakes | None] = [None] * len(terms)
    if not store.stages(layout.TERM_BIAS):
        return found
    from addcomp_spark.terms.theory import store_contexts  # It loads Numba.

    counts = Counts(store)
    if not (contexts := store_contexts(counts, layout.TERMS)):
        return found
    numbers = pc.index_in(pa.array(terms), contexts.terms["term"].combine_chunks()).fill_null(-1).to_numpy()
    (words, phrases), triples, known = contexts.wholes, contexts.triples, numbers[numbers >= 0]
    first = words.shape[0]
    wanted = np.column_stack([first + triples.phrase[known], triples.s[known], triples.t[known]])
    units = np.unique(wanted)
    rows = vstack([words.rows(units[units < first]), phrases.rows(units[units >= first] - first)], "csr")
    names = np.array(counts.lexicon.words.to_pylist(), object)
    for place, three in zip(np.flatnonzero(numbers >= 0), np.searchsorted(units, wanted), strict=True):
        own, *parts = rows[three].toarray()
        predicted = own.sum() * np.mean([part / max(1, part.sum()) for part in parts], axis=0)
        ids = counts.lexicon.ids
        predicted[[ids[word] for word in terms[place].split(" ") if word in ids]] = 0
        found[place] = Mistakes(
            *(names[_exceeding(*pair)].tolist() for pair in ((own, predicted), (predicted, own)))
        )
    return found


def _exceeding(counts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The contexts in which the first counts most exceed the others, by the difference of their roots."""
    ids = np.flatnonzero(counts >= _MISTAKEN * np.maximum(others, 1))
    return ids[np.argsort(np.sqrt(others[ids]) - np.sqrt(counts[ids]), kind="stable")[:_SHOWN]]


def _map(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) < _LEAST_MAPPED:
        return np.empty((0, 2))
    from sklearn.manifold import TSNE  # It is slow to import.

    perplexity = min(_PERPLEXITY, len(vectors) / 4)
    with threadpool_limits(1):  # More threads would make the map depend on their number.
        places = TSNE(perplexity=perplexity, max_iter=500, init="random", random_state=0).fit_transform(
            vectors
        )
    return (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)

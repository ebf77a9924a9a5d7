"""What many terms mean, for a page: their neighbours, their places on a map, and what composing misses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import vstack
from threadpoolctl import threadpool_limits

from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.stored import DEFAULT_NAME, embedding_names, has_model
from addcomp_spark.model.model import Model
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

_SHOWN = 8
# A text is no false neighbour if it is among so many of the true ones.
_NEAR = 30
_MAPPED = 600
_LEAST_MAPPED = 10
_PERPLEXITY = 15
# How far a context's count must be off to be a mistake. Chance moves the root of a count by about a half.
_LEAST_RATIO, _LEAST_GAP = 1.5, 1.25


class Meanings(NamedTuple):
    # For each term: what is nearest to its own vector, and what is near only to the sum of its words'.
    neighbours: dict[str, list[str]]
    false_neighbours: dict[str, list[str]]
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
    model = open_model(store, DEFAULT_NAME if DEFAULT_NAME in names else names[0])
    own = model.encode(terms)
    near_own, near_sum = (_nearest(model, terms, each) for each in (own, model.encode(terms, composed=True)))
    return Meanings(
        {term: near_own[term][:_SHOWN] for term in terms},
        {term: [text for text in near_sum[term][:_SHOWN] if text not in near_own[term]] for term in terms},
        _map(own[:_MAPPED]),
    )


def _nearest(model: Model, terms: Sequence[str], vectors: np.ndarray) -> dict[str, list[str]]:
    """Without the term itself, or a piece of it."""
    nearest: dict[str, list[str]] = {term: [] for term in terms}
    known = np.flatnonzero(vectors.any(axis=1))
    for place, rows in zip(known.tolist(), model.similar(list(vectors[known]), _NEAR), strict=True):
        term = terms[place]
        nearest[term] = [row["text"] for row in rows if f" {row['text']} " not in f" {term} "]
    return nearest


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
    places = np.flatnonzero(numbers >= 0).tolist()
    for place, three in zip(places, np.searchsorted(units, wanted), strict=True):
        found[place] = _mistakes(terms[place], rows[three].toarray(), counts.lexicon)
    return found


def _mistakes(term: str, contexts: np.ndarray, lexicon: Lexicon) -> Mistakes:
    """``contexts`` has the counts of the term and of its two parts. Its own words are no news."""
    contexts[:, [lexicon.ids[word] for word in term.split(" ") if word in lexicon.ids]] = 0
    own, *parts = contexts
    predicted = own.sum() * np.mean([part / max(1, part.sum()) for part in parts], axis=0)
    missed, expected = _exceeding(own, predicted), _exceeding(predicted, own)
    return Mistakes(lexicon.words.take(missed).to_pylist(), lexicon.words.take(expected).to_pylist())


def _exceeding(counts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The contexts in which the first counts most exceed the others."""
    gaps = np.sqrt(counts) - np.sqrt(others)
    ids = np.flatnonzero((gaps >= _LEAST_GAP) & (counts >= _LEAST_RATIO * others))
    return ids[np.argsort(-gaps[ids], kind="stable")[:_SHOWN]]


def _map(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) < _LEAST_MAPPED:
        return np.empty((0, 2))
    from sklearn.manifold import TSNE  # It is slow to import.

    tsne = TSNE(perplexity=min(_PERPLEXITY, len(vectors) / 4), max_iter=500, init="random", random_state=0)
    with threadpool_limits(1):  # More threads would make the map depend on their number.
        places = tsne.fit_transform(vectors)
    return (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)

"""What a run's model says about many phrases at once: their neighbours, and their positions on a map."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.term_weights import main_model
from addcomp_spark.model.model import Model
from addcomp_spark.report.panels import SHOWN_NEIGHBOURS
from addcomp_spark.storage.store import RunStore

_PERPLEXITY = 15


def run_model(store: RunStore) -> Model | None:
    """None if the run has no embedding that gives terms vectors of their own."""
    name = main_model(store)
    return open_model(store, name) if name else None


def nearest(model: Model, phrases: Sequence[str], *, composed: bool = False) -> dict[str, list[str]]:
    """The neighbours of each phrase that has a vector, as `addcomp similar` gives them."""
    vectors = model.encode(phrases, composed=composed)
    known = [phrase for phrase, vector in zip(phrases, vectors, strict=True) if vector.any()]
    found = model.similar(known, SHOWN_NEIGHBOURS, composed=composed) if known else []
    return {phrase: [row["text"] for row in rows] for phrase, rows in zip(known, found, strict=True)}


def map_positions(model: Model, phrases: Sequence[str]) -> np.ndarray:
    """A row of two coordinates from 0 to 1 for each phrase, by t-SNE."""
    from sklearn.manifold import TSNE  # It is slow to import.

    tsne = TSNE(perplexity=min(_PERPLEXITY, len(phrases) / 4), max_iter=500, init="random", random_state=0)
    with threadpool_limits(1):  # More threads would make the map depend on their number.
        positions = tsne.fit_transform(model.encode(phrases))
    return (positions - positions.min(axis=0)) / np.maximum(np.ptp(positions, axis=0), 1e-9)

"""What a run's model says about many phrases at once: their neighbours, and their positions on a map."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from addcomp_spark import machine
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.term_weights import main_model
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.model.model import Model
from addcomp_spark.phrases.explanation import NEIGHBOURS, neighbours_of
from addcomp_spark.phrases.stage import stored_contexts
from addcomp_spark.phrases.stored import STAGES
from addcomp_spark.report.content import Panel
from addcomp_spark.report.panels import neighbour_panels
from addcomp_spark.storage.store import RunStore

_PERPLEXITY = 15
# A thread holds the cosines of a batch of phrases with all of the model's entries.
_BATCH, _MAX_THREADS = 128, 4


def run_model(store: RunStore) -> Model | None:
    """None if the run has no embedding that gives terms vectors of their own."""
    name = main_model(store)
    return open_model(store, name) if name else None


def word_neighbours(model: Model, words: Sequence[str]) -> dict[str, list[Panel]]:
    """As `addcomp similar` gives them."""
    known = [word for word, vector in zip(words, model.encode(words), strict=True) if vector.any()]
    return dict(zip(known, map(neighbour_panels, model.similar(known, NEIGHBOURS)), strict=True))


def phrase_neighbours(store: RunStore, model: Model, phrases: Sequence[str]) -> dict[str, list[Panel]]:
    """As `addcomp phrases` gives them, for those of the phrases whose contexts are stored."""
    counts = Counts(store)
    batches = []
    for contexts in filter(None, (stored_contexts(counts, stage) for stage in STAGES)):
        units = contexts.units.lookup(pa.array(phrases, pa.string()))
        if known := [phrase for phrase, unit in zip(phrases, units, strict=True) if unit >= 0]:
            matrix = contexts.groups[-1].whole
            rows = matrix.rows(units[units >= 0] - (len(contexts.units) - matrix.shape[0]))
            starts = range(0, len(known), _BATCH)
            batches += [(known[start : start + _BATCH], rows[start : start + _BATCH]) for start in starts]
    most = 1 if machine.is_memory_tight() else _MAX_THREADS
    threads = ThreadEngine(min(most, store.engine.driver().cores))
    found = threads.map(batches, lambda batch: neighbours_of(store, model, *batch))
    return {
        phrase: neighbour_panels(own, composed)
        for (texts, _), nearest in zip(batches, found, strict=True)
        for phrase, own, composed in zip(texts, *nearest, strict=True)
    }


def map_positions(vectors: np.ndarray) -> np.ndarray:
    """A row of two coordinates from 0 to 1 for each vector, by t-SNE."""
    from sklearn.manifold import TSNE  # It is slow to import.

    tsne = TSNE(perplexity=min(_PERPLEXITY, len(vectors) / 4), max_iter=500, init="random", random_state=0)
    with threadpool_limits(1):  # More threads would make the map depend on their number.
        positions = tsne.fit_transform(vectors)
    return (positions - positions.min(axis=0)) / np.maximum(np.ptp(positions, axis=0), 1e-9)

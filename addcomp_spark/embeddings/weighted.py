"""Training the core words: the expected SGNS loss on a weighted window, with frequent words scaled down."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.counting.matrix import StoredMatrix
from addcomp_spark.embeddings.checkpoint import Checkpoint
from addcomp_spark.embeddings.recipes import Settings
from addcomp_spark.embeddings.sgns_fit import Objective, fit_sgns, sgns_axes
from addcomp_spark.embeddings.tiles import Tiles
from addcomp_spark.embeddings.weighted_counts import WeightedWindow, keep_chances

# All of these were tuned on WS-353, MSR and BiRD, and on nothing else.
_OBJECTIVE = Objective(negatives=3, penalty=15, has_offsets=True)
_RATE = 0.03
# A word's vector as a context is added to its vector as a target, with this weight.
_CONTEXT_WEIGHT = 0.4
# From a checkpoint, the share of the epochs is so many times the share by which the counts have changed.
_EPOCHS_PER_CHANGE, _MIN_EPOCHS = 2, 2


def fit_words(
    window: WeightedWindow, counts: StoredMatrix, settings: Settings, earlier: Checkpoint | None
) -> Checkpoint:
    """Train the words of the window's lexicon on the counts of that window."""
    frequencies = window.lexicon.counts
    axes = sgns_axes(frequencies, frequencies[window.column_words])
    tiles = Tiles.cut(lambda: _subsampled(window, counts), *axes)
    options = {name: settings[name] for name in ("dim", "epochs", "seed")}
    if earlier:
        needed = max(_MIN_EPOCHS, round(settings["epochs"] * _EPOCHS_PER_CHANGE * earlier.change(window)))
        options |= {"start": earlier.start_for(window), "epochs": min(needed, settings["epochs"])}
    targets, contexts = fit_sgns(tiles, _OBJECTIVE, rate=_RATE, **options)
    return Checkpoint(window.lexicon.words.to_pylist(), frequencies, targets, contexts)


def word_vectors(fitted: Checkpoint, dim: int) -> np.ndarray:
    return (fitted.targets + _CONTEXT_WEIGHT * fitted.contexts[: len(fitted.targets)])[:, :dim]


def _subsampled(window: WeightedWindow, counts: StoredMatrix) -> Iterator[csr_array]:
    """Each count times the chance that word2vec keeps both of its words."""
    kept = keep_chances(window.lexicon.counts)
    of_columns = kept[window.column_words]
    of_columns[: len(kept)] /= window.reach
    for ids, rows in counts.partitions():
        of_rows = np.repeat(kept[ids], np.diff(rows.indptr))
        values = rows.data.astype(np.float32) * of_rows * of_columns[rows.indices]
        yield csr_array((values, rows.indices, rows.indptr), shape=rows.shape)

"""Training the core words: the expected SGNS loss on a weighted window, with frequent words scaled down."""

import math
from collections.abc import Iterator
from dataclasses import replace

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
# With fewer tokens the penalty falls in proportion, since it would shrink nearly all directions to nothing.
_SMALL_CORPUS, _MIN_PENALTY = 1_000_000, 1
# From this size on, the most frequent quarter of the words is trained first. That costs about one epoch of
# all the words, and takes the place of half of them.
_LARGE_CORE = 16_000
# From a checkpoint, the share of the epochs is so many times the share by which the counts have changed.
_EPOCHS_PER_CHANGE, _MIN_EPOCHS = 4, 2


def fit_words(
    window: WeightedWindow, counts: StoredMatrix, settings: Settings, earlier: Checkpoint | None
) -> Checkpoint:
    """Train the words of the window's lexicon on the counts of that window."""
    words, epochs = len(window.lexicon), settings["epochs"]
    if earlier:
        needed = round(epochs * _EPOCHS_PER_CHANGE * earlier.change(window))
        epochs = min(max(_MIN_EPOCHS, needed), epochs)
    elif words >= _LARGE_CORE:
        earlier = _fit(window, counts, words // 4, settings, None)
        epochs = math.ceil(epochs / 2)
    start = earlier.start_for(window) if earlier else None
    return _fit(window, counts, words, settings | {"epochs": epochs}, start)


def _fit(
    window: WeightedWindow,
    counts: StoredMatrix,
    words: int,
    settings: Settings,
    start: tuple[np.ndarray, np.ndarray] | None,
) -> Checkpoint:
    """Only so many of the most frequent words, as targets and as contexts."""
    frequencies, contexts = window.lexicon.counts[:words], window.column_words
    axes = sgns_axes(frequencies, frequencies[contexts[contexts < words]])
    tiles = Tiles.cut(lambda: _subsampled(window, counts, words), *axes)
    options = {name: settings[name] for name in ("dim", "epochs", "seed")}
    vectors = fit_sgns(tiles, _objective(window), rate=_RATE, start=start, **options)
    return Checkpoint(window.lexicon.words[:words].to_pylist(), frequencies, *vectors)


def _objective(window: WeightedWindow) -> Objective:
    share = min(window.lexicon.counts.sum() / _SMALL_CORPUS, 1)
    return replace(_OBJECTIVE, penalty=max(share * _OBJECTIVE.penalty, _MIN_PENALTY))


def word_vectors(fitted: Checkpoint, dim: int) -> np.ndarray:
    return (fitted.targets + _CONTEXT_WEIGHT * fitted.contexts[: len(fitted.targets)])[:, :dim]


def _subsampled(window: WeightedWindow, counts: StoredMatrix, words: int) -> Iterator[csr_array]:
    """Each count among the first ``words``, times the chance that word2vec keeps both of its words."""
    kept = keep_chances(window.lexicon.counts)
    of_columns = kept[window.column_words]
    of_columns[: len(kept)] /= window.reach
    for part in (part for part in counts.parts if part.first < words):
        rows = counts.read(part)
        of_rows = np.repeat(kept[part.first : part.stop], np.diff(rows.indptr))
        values = rows.data.astype(np.float32) * of_rows * of_columns[rows.indices]
        scaled = csr_array((values, rows.indices, rows.indptr), shape=rows.shape)
        yield scaled if words == len(kept) else scaled[: words - part.first][:, window.column_words < words]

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
from addcomp_spark.vectors.sources import RowSource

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
# A small core moves further for the same change, since more of it is sampling noise.
_EPOCHS_PER_CHANGE_IF_SMALL, _MIN_EPOCHS_IF_SMALL = 4, 2
# A large one also takes shorter steps if little has changed, which leave it less to settle.
_MIN_RATE = 0.01


def fit_words(
    window: WeightedWindow, counts: StoredMatrix, settings: Settings, earlier: Checkpoint | None
) -> Checkpoint:
    """Train the words of the window's lexicon on the counts of that window."""
    words, epochs, rate = len(window.lexicon), settings["epochs"], _RATE
    if earlier:
        epochs, rate = _to_catch_up(min(earlier.change(window), 1), words, epochs)
    elif words >= _LARGE_CORE:
        earlier = _fit(window, counts, words // 4, settings, rate, None)
        epochs = math.ceil(epochs / 2)
    start = earlier.start_for(window) if earlier else None
    return _fit(window, counts, words, settings | {"epochs": epochs}, rate, start)


def _to_catch_up(change: float, words: int, epochs: int) -> tuple[int, float]:
    """The epochs and the rate with which to go on from a checkpoint."""
    if words >= _LARGE_CORE:
        return max(1, round(change * epochs)), max(_MIN_RATE, change * _RATE)
    needed = round(change * epochs * _EPOCHS_PER_CHANGE_IF_SMALL)
    return min(max(_MIN_EPOCHS_IF_SMALL, needed), epochs), _RATE


def _fit(
    window: WeightedWindow,
    counts: StoredMatrix,
    words: int,
    settings: Settings,
    rate: float,
    start: tuple[np.ndarray, np.ndarray] | None,
) -> Checkpoint:
    """Only so many of the most frequent words, as targets and as contexts."""
    frequencies, contexts = window.lexicon.counts[:words], window.column_words
    axes = sgns_axes(frequencies, frequencies[contexts[contexts < words]])
    tiles = Tiles.cut(lambda: _subsampled(window, counts, words), *axes)
    options = {name: settings[name] for name in ("dim", "epochs", "seed")}
    vectors = fit_sgns(tiles, _objective(window), rate=rate, start=start, **options)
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

    def scale(rows: csr_array, ids: np.ndarray) -> csr_array:
        of_rows = np.repeat(kept[ids], np.diff(rows.indptr))
        values = rows.data.astype(np.float32) * of_rows * of_columns[rows.indices]
        scaled = csr_array((values, rows.indices, rows.indptr), shape=rows.shape)
        return scaled if words == len(kept) else scaled[:, window.column_words < words]

    return RowSource(counts).map(scale, np.arange(words))

import numpy as np
from scipy.sparse import vstack

from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.scan import scan
from addcomp_spark.counting.summing import MatrixCounter
from addcomp_spark.embeddings.weighted_counts import FULL_STRIDE, WeightedWindow
from addcomp_spark.storage.store import RunStore
from tests.support import sentences_of


def plain_counts(sentences, window):
    size = len(window.lexicon)
    counts = np.zeros((size, size + 2 * window.neighbours), np.int64)
    for sentence in sentences:
        ids = [window.lexicon.ids.get(word) for word in sentence]
        for at, target in ((at, word) for at, word in enumerate(ids) if word is not None):
            for side, others in enumerate((ids[:at][::-1], ids[at + 1 :])):
                if others and others[0] is not None and others[0] < window.neighbours:
                    counts[target, size + side * window.neighbours + others[0]] += 1
                weight = window.reach
                for word in (word for word in others if word is not None):
                    counts[target, word] += max(weight, 0)
                    weight -= window.strides[word]
    return counts


def test_the_weighted_window_equals_its_definition(run, documents):
    store = RunStore.open(run)
    lexicon = Counts(store).lexicon
    strides = np.random.default_rng(0).integers(1, FULL_STRIDE + 1, len(lexicon))
    window = WeightedWindow(lexicon, strides, 3 * FULL_STRIDE, neighbours=20)
    [parts] = scan(store, [MatrixCounter(window, lambda first, rows: rows)])
    found = vstack(parts).toarray()
    np.testing.assert_array_equal(found, plain_counts(sentences_of(documents), window))

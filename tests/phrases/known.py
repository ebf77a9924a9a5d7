"""A corpus whose true context distributions are known, and dense versions of what is measured on it.

Each sentence is four context words, a pair of words, and four more. All eight are drawn independently from
the pair's distribution. Beside its phrase "sN tN", each word also stands next to a word that occurs once.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

CONTEXTS = 300
ALONE = 640


@dataclass
class Known:
    documents: list
    # For each phrase: its count, the share of its contexts that are literal, and the true distributions of
    # the phrase and of its two words, with the phrase's occurrences among theirs.
    counts: dict
    literal: dict
    truth: dict


def known_corpus(counts=(40, 160, 640), shares=(0.0, 0.5, 1.0), repeats=4, seed=0):
    rng, once = np.random.default_rng(seed), count()
    zipf = 1 / np.arange(5, CONTEXTS + 5)

    def meaning():
        weights = zipf * rng.gamma(0.5, size=CONTEXTS)
        return weights / weights.sum()

    def sentences(pair, distribution, size):
        for row in rng.choice(CONTEXTS, (size, 8), p=distribution):
            words = [f"c{i}" for i in row]
            yield [*words[:4], *(word or f"once{next(once)}" for word in pair), *words[4:]]

    known, text = Known([], {}, {}, {}), []
    cases = [(size, share) for size in counts for share in shares for _ in range(repeats)]
    for number, (size, share) in enumerate(cases):
        s, t, phrase = f"s{number}", f"t{number}", f"s{number} t{number}"
        first, second = meaning(), meaning()
        own = share * (first + second) / 2 + (1 - share) * meaning()
        text += [*sentences((s, t), own, size), *sentences((s, None), first, ALONE)]
        text += sentences((None, t), second, ALONE)
        known.counts[phrase], known.literal[phrase] = size, share
        known.truth[phrase] = [
            own,
            *((size * own + ALONE * word) / (size + ALONE) for word in (first, second)),
        ]
    text = [text[i] for i in rng.permutation(len(text))]
    known.documents = [text[i : i + 10] for i in range(0, len(text), 10)]
    return known


def true_vectors(known, phrase, words, function, scale):
    """The natural and composed vectors of an endless corpus, but for b."""
    rows = np.zeros((3, len(words)))
    for column, word in enumerate(words):
        if word.startswith("c"):
            rows[:, column] = [distribution[int(word[1:])] for distribution in known.truth[phrase]]
    # In the phrase, each word has the other as a ninth context.
    s, t = (words[word] for word in phrase.split())
    rows[1, t] = rows[2, s] = known.counts[phrase] / (known.counts[phrase] + ALONE) / 8
    own, first, second = dense_vectors(rows, function, scale)
    return own, (first + second) / 2


def dense_vectors(counts, function, scale):
    """c · (F(p + 1/n) − a) for each row."""
    vectors = function(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9) + 1 / counts.shape[1])
    return scale * (vectors - vectors.mean(axis=1, keepdims=True))

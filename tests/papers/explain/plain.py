"""Allen and Hospedales' quantities, densely and straight from the sentences."""

from collections import Counter
from itertools import permutations

import numpy as np


class Plain:
    def __init__(self, sentences, words, window, smoothing=0.5, sizes=(1, 2, 3)):
        self.words, self.smoothing = words, smoothing
        self.picks, known = {size: Counter() for size in sizes}, set(words)
        for sentence in sentences:
            for index, context in enumerate(sentence):
                near = sentence[:index][-window:] + sentence[index + 1 :][:window]
                for size in sizes if context in known else ():
                    picks = permutations([word for word in near if word in known], size)
                    self.picks[size].update((pick, context) for pick in picks)
        self.totals = {size: picks.total() for size, picks in self.picks.items()}
        self.background = sum(self.counts(word) for word in words) / self.totals[1]
        self.contexts = sum(self.probability(word) * self.induced(word) for word in words)

    def counts(self, *words):
        return np.array([self.picks[len(words)][words, context] for context in self.words])

    def probability(self, *words):
        return self.counts(*words).sum() / self.totals[len(words)]

    def induced(self, *words):
        counts = self.counts(*words)
        return (1 - self.smoothing) * counts / counts.sum() + self.smoothing * self.background

    def given_context(self, *words):
        return self.induced(*words) * self.probability(*words) / self.contexts

    def pmi(self, word):
        return np.log(self.induced(word) / self.contexts)

    def rho(self, words, others):
        return np.log(self.induced(*others) / self.induced(*words))

    def sigma(self, *words):
        return np.log(self.given_context(*words)) - sum(np.log(self.given_context(word)) for word in words)

    def tau(self, *words):
        return np.log(self.probability(*words)) - sum(np.log(self.probability(word)) for word in words)

    def kl(self, words, others):
        return -self.induced(*words) @ self.rho(words, others)


def rms(vector):
    return np.linalg.norm(vector) / np.sqrt(len(vector))

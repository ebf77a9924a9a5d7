"""PMI and the error terms, each from its own definition (Lemmas 1 and 2, Theorem 4).

A vector here has an entry for each context word c.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.storage.store import Stats
from addcomp_spark.vectors.products import row_sums

# Stands for p(c) = 0, of a word that never has a neighbour. Every term has a limit there.
_VANISHING = 1e-30
# NumPy's limit for a hypergeometric draw.
_MAX_POOLED_PICKS = 10**9 - 1


@dataclass(frozen=True)
class Event:
    """A word or a set of words."""

    probability: float
    induced: np.ndarray  # p̃(c | ·)


@dataclass(frozen=True)
class Distributions:
    """p̃(c | ·) = (1 − ε)·p(c | ·) + ε·p(c), where ε is the smoothing.

    The word matrix is symmetric, so p(c) = Σ_w p(w)·p̃(c | w) is c's own probability as a word.
    """

    totals: np.ndarray  # each word's number of context tokens
    smoothing: float

    @cached_property
    def contexts(self) -> np.ndarray:
        return np.maximum(self.totals / max(1, self.totals.sum()), _VANISHING)

    def event(self, counts: csr_array, row: int, all_picks: int) -> Event:
        cells = slice(*counts.indptr[row : row + 2])
        induced, picks = self.smoothing * self.contexts, counts.data[cells].sum()
        induced[counts.indices[cells]] += (1 - self.smoothing) * counts.data[cells] / picks
        return Event(picks / all_picks, induced)

    def pmi_sum(self, words: Sequence[Event]) -> np.ndarray:
        return np.sum([np.log(word.induced / self.contexts) for word in words], axis=0)

    def given_context(self, event: Event) -> np.ndarray:
        """p(· | c), by Bayes' rule."""
        return event.induced * event.probability / self.contexts

    def sigma(self, whole: Event, words: Sequence[Event]) -> np.ndarray:
        """The conditional dependence error, ln p(W | c) / Π p(w | c)."""
        return np.log(self.given_context(whole) / np.prod([self.given_context(w) for w in words], axis=0))

    def sparse_parts(self, counts: csr_array) -> tuple[csr_array, csr_array]:
        """For many rows: p̃ − ε·p(c), and PMI − ln ε. Both are 0 wherever the count is."""
        shares = (1 - self.smoothing) * counts.data / np.repeat(row_sums(counts), np.diff(counts.indptr))
        pmi = np.log1p(shares / (self.smoothing * self.contexts[counts.indices]))
        induced, pmi = (
            csr_array((values, counts.indices, counts.indptr), counts.shape) for values in (shares, pmi)
        )
        return induced, pmi

    def divergences(self, counts: csr_array, induced: np.ndarray) -> np.ndarray:
        """KL(W ‖ w) and KL(w ‖ W) (appendix A), by word w of ``counts`` and by set W of ``induced``.

        Each is an expected difference of two PMI vectors, and so takes only sparse products.
        """
        shares, pmi = self.sparse_parts(counts)
        floor, unseen = np.log(self.smoothing), self.smoothing * self.contexts
        set_pmi = np.log(induced / self.contexts)
        from_set = np.sum(induced * set_pmi, axis=1) - pmi @ induced.T - floor
        own = row_sums(shares * pmi) + pmi @ unseen + floor
        return np.stack([from_set, own[:, None] - shares @ set_pmi.T - set_pmi @ unseen])


@dataclass(frozen=True)
class Events:
    """Some words and sets, sparse until they are asked for."""

    model: Distributions
    rows: dict[WordSet, tuple[csr_array, int]]
    all_picks: dict[int, int]  # by the size of the set

    def of(self, *words: int) -> Event:
        return self.model.event(*self.rows[tuple(sorted(words))], self.all_picks[len(words)])

    def decompose(self, first: WordSet, second: WordSet) -> tuple[Stats, dict[str, np.ndarray]]:
        """Σ PMI(W*) − Σ PMI(W) = ρ + σ − τ (Lemma 2): the sizes of the terms, and their vectors.

        Lemma 1 is the case in which W* is one word, and so has no σ or τ of its own.
        """
        model, whole, other = self.model, self.of(*first), self.of(*second)
        words, other_words = list(map(self.of, first)), list(map(self.of, second))
        error = model.pmi_sum(other_words) - model.pmi_sum(words)
        rho = paraphrase_error(whole, other)
        sigma = model.sigma(whole, words) - model.sigma(other, other_words)
        tau = dependence_error(whole, words) - dependence_error(other, other_words)
        vectors = {"error": error, "rho": rho, "sigma": sigma}
        sizes = {
            **{name: rms(vector) for name, vector in vectors.items()},
            "tau": tau,
            "rho_sigma_cosine": cosine(rho, sigma - tau),
            "chance_rho": self.chance_rho(first, second),
            "kl": divergence(whole, other),
        }
        return sizes, {"p": whole.induced, "p_star": other.induced, **vectors}

    def chance_rho(self, first: WordSet, second: WordSet) -> float | None:
        """The size of ρ for an equally rare perfect paraphrase: the picks, pooled and split at random."""
        own, other = (counts[[row]] for counts, row in (self.rows[first], self.rows[second]))
        pooled = own + other
        if (picks := pooled.sum()) > _MAX_POOLED_PICKS:
            return None
        sample = pooled.copy()
        sample.data = np.random.default_rng([*first, *second]).multivariate_hypergeometric(
            pooled.data, own.sum()
        )
        return rms(
            paraphrase_error(self.model.event(sample, 0, picks), self.model.event(pooled - sample, 0, picks))
        )


def paraphrase_error(whole: Event, other: Event) -> np.ndarray:
    """ρ of W for W*: ln p̃(c | W*) / p̃(c | W)."""
    return np.log(other.induced / whole.induced)


def dependence_error(whole: Event, words: Sequence[Event]) -> float:
    """τ: ln p(W) / Π p(w)."""
    return float(np.log(whole.probability / np.prod([word.probability for word in words])))


def divergence(first: Event, second: Event) -> float:
    return expected(first, np.log(first.induced / second.induced))


def expected(event: Event, vector: np.ndarray) -> float:
    return float(np.sum(event.induced * vector))


def rms(vector: np.ndarray) -> float:
    """The root mean square, which is in nats whatever the lexicon, and makes the size of τ·1 equal |τ|."""
    return float(np.sqrt(np.mean(vector**2)))


def cosine(x: np.ndarray, y: np.ndarray) -> float | None:
    return float(np.mean(x * y) / lengths) if (lengths := rms(x) * rms(y)) else None

"""One score from words and vectors. The constants were tuned on the five collections of docs/search.md."""

from __future__ import annotations

import numpy as np

from addcomp_spark.search.bm25 import WordScores
from addcomp_spark.search.index import SearchIndex
from addcomp_spark.search.scoring import best_passages, cosines, highest

# The best documents are added to the query. One that is so many standard deviations behind weighs 1/e.
_FEEDBACK_DOCUMENTS, _FEEDBACK_DECAY, _FEEDBACK_WEIGHT = 10, 2.0, 2.0
# Each of the best documents takes a share of its score from its nearest neighbours among them.
_POOL, _NEIGHBOURS, _NEIGHBOURS_SHARE = 100, 5, 0.4
# A lead by words, without burstiness, over the document of this rank counts so many times more.
_LEAD_RANK, _LEAD_WEIGHT = 3, 5.0


def fuse(
    words: WordScores, vectors: np.ndarray, of_passages: np.ndarray, index: SearchIndex, allowed: np.ndarray
) -> np.ndarray:
    """For each query and document. ``of_passages`` has the cosines of the queries' ``vectors``."""
    by_words = np.where(allowed, z_scores(words.of_documents()), -np.inf)
    first = by_words + z_scores(best_passages(of_passages, index))
    feedback = np.array([_feedback(*both, index) for both in zip(first, of_passages, strict=True)])
    of_passages = cosines(vectors + _FEEDBACK_WEIGHT * feedback, index)
    scores = by_words + z_scores(best_passages(of_passages, index))
    for own, own_cosines, plain in zip(scores, of_passages, words.of_documents(plain=True), strict=True):
        _smooth(own, own_cosines, index)
        own += _LEAD_WEIGHT * _lead(np.where(allowed, z_scores(plain), -np.inf))
    return scores


def z_scores(scores: np.ndarray) -> np.ndarray:
    deviations = scores.std(axis=-1, keepdims=True)
    return (scores - scores.mean(axis=-1, keepdims=True)) / np.where(deviations > 0, deviations, 1)


def best_passage_of(documents: np.ndarray, of_passages: np.ndarray, index: SearchIndex) -> np.ndarray:
    """For each of these documents, its passage with the highest score."""
    own = np.flatnonzero(np.isin(index.owners, documents))
    own = own[np.argsort(-of_passages[own], kind="stable")]
    distinct, firsts = np.unique(index.owners[own], return_index=True)
    return own[firsts[np.searchsorted(distinct, documents)]]


def _feedback(scores: np.ndarray, of_passages: np.ndarray, index: SearchIndex) -> np.ndarray:
    """Pseudo-relevance feedback (Rocchio 1971): the weighted mean of the best documents' vectors."""
    best = highest(scores, _FEEDBACK_DOCUMENTS)
    weights = np.exp((scores[best] - scores[best[0]]) / _FEEDBACK_DECAY)
    return weights @ index.vectors[best_passage_of(best, of_passages, index)] / weights.sum()


def _smooth(scores: np.ndarray, of_passages: np.ndarray, index: SearchIndex) -> None:
    """In place. Documents that are alike tend to be relevant together (Diaz 2005)."""
    pool = highest(scores, _POOL)
    if len(pool) < _POOL:  # Among so few, the nearest are not near.
        return
    vectors = index.vectors[best_passage_of(pool, of_passages, index)]
    near = vectors @ vectors.T
    np.fill_diagonal(near, 0)
    is_neighbour = near >= np.partition(near, -_NEIGHBOURS)[:, -_NEIGHBOURS, None]
    weights = np.where(is_neighbour, near.clip(0) ** 2, 0) + 1e-6 * np.eye(_POOL)
    scores[pool] += _NEIGHBOURS_SHARE * (weights @ scores[pool] / weights.sum(axis=1) - scores[pool])


def _lead(plain: np.ndarray) -> np.ndarray:
    """A factual question has one answer, which stands out by its words. The topic must not outvote that."""
    return (plain - plain[highest(plain, _LEAD_RANK)[-1]]).clip(0)

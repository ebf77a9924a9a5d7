"""The odds that a candidate is a term: a sum of evidence, with one set of weights for every language.

The weights are those of a logistic regression on the ACTER corpora, rounded (docs/glossary.md).
"""

import numpy as np

OF_WORD = {
    "keyness": 0.35,  # It is commoner here than elsewhere,
    "commonness": -0.15,  # where it is rare.
    "holds_main_word": 1.0,
    "capitals": 2.1,
    "after_determiner": 0.3,  # It stands where nouns stand.
    "ends_clause": 0.45,
    "after_link": 1.0,
    "in_list": 1.0,
    "alone": 0.8,
    "before_link": -0.75,  # It needs a complement, as "kind of" does.
    "verb_form": -0.7,
    "symbol": -2.4,
    "outside_prose": -0.7,
}
OF_PHRASE = {
    "least_keyness": 0.25,
    "commonness": -0.2,
    "name": 2.6,
    "after_determiner": 0.35,
    "last_ends_clause": 0.75,
    "whole": 0.45,
    "in_list": 0.65,
    "alone": 0.85,
    "content_words": -0.4,
    "function_words": -2.15,
    "linked": 1.4,  # Its function word is "of".
    "verb_form": -1.3,
    "symbol": -2.4,
    "unknown": -1.5,
    "outside_prose": -0.6,
}
BASE_OF_WORD, BASE_OF_PHRASE = -3.5, -3.2
# The weights of the logarithms of the count and of the documents. A word's keyness has its count already.
_COUNT_OF_PHRASE, _DOCUMENTS_OF_WORD, _DOCUMENTS_OF_PHRASE = 1.1, 0.6, 0.4
# More uses say nothing new, and would let any common phrase of a large corpus in.
_MAX_COUNT, _MAX_DOCUMENTS = 30, 10
# A list has its best F1 if it ends where the probability is half of that F1 (Lipton and others, 2014).
MIN_PROBABILITY = 0.22


def evidence(features: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    """The weighted sum of those of the features that have a weight."""
    terms = (np.float32(weights[name]) * values for name, values in features.items() if name in weights)
    return sum(terms, np.zeros(1, np.float32))


def probability(
    mean_evidence: np.ndarray, counts: np.ndarray, documents: np.ndarray, is_phrase: np.ndarray
) -> np.ndarray:
    uses, spread = np.log(counts.clip(1, _MAX_COUNT)), np.log(documents.clip(1, _MAX_DOCUMENTS))
    of_phrase = _COUNT_OF_PHRASE * uses + _DOCUMENTS_OF_PHRASE * spread
    of_word = _DOCUMENTS_OF_WORD * spread
    return 1 / (1 + np.exp(-(mean_evidence + np.where(is_phrase, of_phrase, of_word))))

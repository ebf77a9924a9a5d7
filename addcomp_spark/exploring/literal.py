"""How literal each use of a phrase is: whether it has the contexts that its words have elsewhere."""

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Documents
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.cooccurrences import count_cooccurrences
from addcomp_spark.exploring.patterns import Pattern

# Words on each side of a use that it is judged by.
_REACH = 10
# Added to a count and to what chance would make of it, so that a rare context proves little.
_PRIOR = 2.0


def literalness(documents: Documents, phrase: Pattern, uses: pa.Table) -> np.ndarray:
    """The mean PMI of a use's neighbours with the phrase's words elsewhere, less that with the phrase."""
    counts = Counts(documents.store)
    lexicon, words = counts.lexicon, phrase.text.split(" ")
    if not (known := sorted({lexicon.ids[word] for word in words if word in lexicon.ids})):
        raise InputError("No word of this phrase reaches the run's --min-count, so its contexts are unknown.")
    whole = Subcorpus.choose(documents)
    neighbours, _ = count_cooccurrences(whole, phrase, counts.window, Matcher([]))
    ids = lexicon.lookup(neighbours["text"])
    own = np.bincount(ids[ids >= 0], neighbours["together"].to_numpy()[ids >= 0], len(lexicon))
    elsewhere = np.maximum(counts.matrix("word").rows(known).toarray() - own, 0)
    elsewhere[:, known] = 0
    shares = lexicon.counts / lexicon.counts.sum()
    # The use that is being judged must not vouch for itself.
    evidence = _positive_pmi(elsewhere, shares).mean(axis=0) - _positive_pmi(np.maximum(own - 1, 0), shares)
    split, scores = normalizer(documents.store), []
    for before, after in zip(uses["before"].to_pylist(), uses["after"].to_pylist(), strict=True):
        near = {*split(before)[-_REACH:], *split(after)[:_REACH]}
        scores.append(evidence[sorted(lexicon.ids[word] for word in near if word in lexicon.ids)].sum())
    return np.array(scores) / (2 * _REACH)


def _positive_pmi(counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    expected = counts.sum(axis=-1, keepdims=True) * shares
    return np.maximum(np.log((counts + _PRIOR) / (expected + _PRIOR)), 0)

"""How literal each use of a phrase is: whether it has the company that its words keep elsewhere."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.company import count_company
from addcomp_spark.exploring.search import Search
from addcomp_spark.storage.store import RunStore

# Words on each side of a use that it is judged by.
_REACH = 10
# Added to a count and to what chance would make of it, so that a rare context proves little.
_PRIOR = 2.0


def literalness(store: RunStore, search: Search, uses: pa.Table) -> np.ndarray:
    """The mean PMI of a use's neighbours with the phrase's words elsewhere, less that with the phrase."""
    counts = Counts(store)
    lexicon, words = counts.lexicon, search.phrases[0].as_py().split(" ")
    if not (known := sorted({lexicon.ids[word] for word in words if word in lexicon.ids})):
        raise InputError("No word of this phrase reaches the run's --min-count, so its contexts are unknown.")
    company, _ = count_company(store, search, counts.window, Search([]))
    ids = lexicon.lookup(company["text"])
    own = np.bincount(ids[ids >= 0], company["together"].to_numpy()[ids >= 0], len(lexicon))
    elsewhere = np.maximum(counts.matrix("word").rows(known).toarray() - own, 0)
    elsewhere[:, known] = 0
    shares = lexicon.counts / lexicon.counts.sum()
    # The use that is being judged must not vouch for itself.
    evidence = _positive_pmi(elsewhere, shares).mean(axis=0) - _positive_pmi(np.maximum(own - 1, 0), shares)
    split, scores = normalizer(store), []
    for before, after in zip(uses["before"].to_pylist(), uses["after"].to_pylist(), strict=True):
        near = {*split(before)[-_REACH:], *split(after)[:_REACH]}
        scores.append(evidence[sorted(lexicon.ids[word] for word in near if word in lexicon.ids)].sum())
    return np.array(scores) / (2 * _REACH)


def _positive_pmi(counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    expected = counts.sum(axis=-1, keepdims=True) * shares
    return np.maximum(np.log((counts + _PRIOR) / (expected + _PRIOR)), 0)

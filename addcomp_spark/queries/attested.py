"""The phrases that an embedding has vectors of their own for."""

import numpy as np

from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.recipes import PROJECTING_METHODS
from addcomp_spark.embeddings.stored import Embedding
from addcomp_spark.errors import InputError
from addcomp_spark.storage.store import RunStore


def attested_phrases(store: RunStore, embedding: Embedding) -> tuple[list[tuple[str, str]], np.ndarray]:
    """Λ, then the listed ones. An unordered phrase comes in its commoner order, if the run shows that."""
    pairs, vectors = embedding.phrases()
    counts, kind = Counts(store), SCHEMES[embedding.settings["scheme"]].phrase
    if not pairs:
        raise InputError(
            f"The embedding {embedding.name!r} has vectors for words only. Count the run's bigrams "
            "(see --kinds), and embed it again with phrases."
        )
    targets = counts.targets(kind, listed=True)
    if len(targets) > len(pairs) and embedding.settings["method"] in PROJECTING_METHODS:
        from addcomp_spark.embeddings.train import project  # It is slow to load, and seldom needed.

        ids = np.arange(len(pairs), len(targets))
        pairs += [(embedding.words[targets.s[id_]], embedding.words[targets.t[id_]]) for id_ in ids]
        vectors = np.vstack([vectors, project(embedding, counts.matrix(kind, listed=True).rows(ids))])
    if embedding.is_ordered or not counts.has("ordered"):
        return pairs, vectors
    unordered, ordered = targets.take(np.arange(len(pairs))), counts.targets("ordered", listed=True)
    known = np.append(ordered.counts, 0)  # An order that is no target has the id −1.
    forward, backward = (
        known[ordered.find(s, t, ordered=True)]
        for s, t in ((unordered.s, unordered.t), (unordered.t, unordered.s))
    )
    is_reversed = (backward > forward).tolist()
    return [(t, s) if flip else (s, t) for (s, t), flip in zip(pairs, is_reversed, strict=True)], vectors

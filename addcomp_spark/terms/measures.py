"""What the theory says of each term, with its two parts as s and t (docs/terms.md)."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.bias.bound import bound
from addcomp_spark.bias.distances import distances
from addcomp_spark.bias.stage import load_space
from addcomp_spark.bias.summary import share_within
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import store_kinds
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.phrases.estimates import root
from addcomp_spark.phrases.half_products import HalfVectors, own_columns
from addcomp_spark.phrases.literalness import literalness
from addcomp_spark.phrases.ranking import DEFAULT_TRANSFORM
from addcomp_spark.terms.contexts import TermContexts
from addcomp_spark.terms.stored import THEORY
from addcomp_spark.vectors.join import Triples
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.stored import Vectors, natural_rows
from addcomp_spark.vectors.transforms import Transform, parse_transform

TERM_SCHEME = SCHEMES["ordinary"]
_SUMMARY_TRANSFORMS = "ln", "sqrt"
_CONTROL_SEED = 0


def ensure_scheme(counts: Counts) -> None:
    """Terms are centred and scaled as the run's unordered bigrams are, so those must be counted."""
    if missing := [kind for kind in TERM_SCHEME.kinds if not counts.has(kind)]:
        store_kinds(counts, missing)


def proportions(terms: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """π_s and π_t: the share of each part's occurrences that lie outside the term."""
    count, s, t = (terms[name].to_numpy() for name in ("count", "count_s", "count_t"))
    return 1 - count / s, 1 - count / t


def measure_terms(counts: Counts, contexts: TermContexts, engine: Engine = DRIVER) -> pa.Table:
    """The columns of ``THEORY``, by the same estimates as the ranking of bigrams."""
    transform = parse_transform(DEFAULT_TRANSFORM)
    space, triples = load_space(Vectors(counts, transform), TERM_SCHEME), contexts.triples
    words = _lexicon_ids(counts, contexts.terms["term"])
    bias = _distances(contexts, triples, transform, space, engine)
    vectors = HalfVectors(contexts.phrases, [contexts.words, contexts.phrases], transform, space, engine)
    halves = vectors.products(triples, own_columns(words, len(counts.lexicon)))
    whole = halves.doubled(bias**2)
    literal = literalness(contexts.wholes[1], contexts.wholes, triples, words, counts.lexicon, engine)
    columns = {
        "bias": bias,
        "bound": bound(*proportions(contexts.terms)),
        "noise": whole.noise(),
        "denoised_bias": root(halves.squared_bias()),
        "compositionality": literal["compositionality"],
        "weight": whole.weight(),
    }
    figures = {name: pa.array(values, mask=np.isnan(values)) for name, values in columns.items()}
    return pa.table({"term": contexts.terms["term"], **figures}, schema=THEORY)


def shares_within_bound(
    counts: Counts, contexts: TermContexts, engine: Engine = DRIVER
) -> list[dict[str, Any]]:
    """By transform and length. The control gives each term the parts of another of its length.

    Like the bigrams of Λ, the terms must reach the run's threshold, since below it the bias is mostly noise.
    """
    lengths, bounds = contexts.terms["words"].to_numpy(), bound(*proportions(contexts.terms))
    is_frequent = contexts.terms["count"].to_numpy() >= counts.min_count
    random = np.random.default_rng(_CONTROL_SEED)
    rings = {
        int(n): random.permutation(np.flatnonzero(is_frequent & (lengths == n))) for n in np.unique(lengths)
    }
    rings = {length: ring for length, ring in rings.items() if len(ring) > 1}
    if not rings:
        return []
    own = np.concatenate(list(rings.values()))
    other = np.concatenate([np.roll(ring, 1) for ring in rings.values()])
    parts = contexts.triples.take(np.append(own, other))
    triples = Triples(np.tile(contexts.triples.phrase[own], 2), parts.s, parts.t)
    rows = []
    for transform in map(parse_transform, progress.in_turn(_SUMMARY_TRANSFORMS)):
        space = load_space(Vectors(counts, transform), TERM_SCHEME)
        bias, control = _distances(contexts, triples, transform, space, engine).reshape(2, -1)
        for length, ring in rings.items():
            chosen = lengths[own] == length
            rows.append(
                {
                    "transform": transform.name,
                    "words": length,
                    "terms": len(ring),
                    "mean_bias": bias[chosen].mean(),
                    "within": share_within(bias[chosen], bounds[ring]),
                    "control_within": share_within(control[chosen], bounds[ring]),
                }
            )
    return rows


def _distances(
    contexts: TermContexts, triples: Triples, transform: Transform, space: Space, engine: Engine
) -> np.ndarray:
    words, phrases = (natural_rows(matrix, transform) for matrix in contexts.wholes)
    return distances(phrases, [words, phrases], triples, space, engine)


def _lexicon_ids(counts: Counts, terms: pa.ChunkedArray) -> np.ndarray:
    """A row for each term, with -1 for a rare word and beyond its end."""
    split = pc.split_pattern(terms.combine_chunks(), " ")
    lengths = pc.list_value_length(split).to_numpy()
    ids = np.full((len(lengths), lengths.max()), -1)
    ids[np.arange(lengths.max()) < lengths[:, None]] = counts.lexicon.lookup(split.flatten())
    return ids

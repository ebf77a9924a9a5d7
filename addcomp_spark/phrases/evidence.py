"""Small tables that show how far the bound holds, and why it fails where it does."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.bias.bound import bound, control_partners
from addcomp_spark.bias.summary import bands, share_within
from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.contexts import PhraseContexts
from addcomp_spark.phrases.estimates import root
from addcomp_spark.phrases.measure import ContextVectors, own_words
from addcomp_spark.vectors.join import Triples
from addcomp_spark.vectors.transforms import parse_transform

Rows = list[dict[str, Any]]

ALL = "all"
_SUMMARY_TRANSFORMS = "ln", "sqrt"


def shares_within_bound(counts: Counts, contexts: PhraseContexts, terms: pa.Table) -> Rows:
    """By transform and length. The control gives each term the parts of another of its length.

    Like the bigrams of Λ, the terms must reach the run's threshold, since below it the bias is mostly noise.
    """
    terms = terms.filter(pc.field("count") >= counts.min_count)
    lengths, bounds = terms["words"].to_numpy(), _bounds(terms)
    groups = {int(length): np.flatnonzero(lengths == length) for length in np.unique(lengths)}
    groups = {length: group for length, group in groups.items() if len(group) > 1}
    partners = np.arange(len(terms))
    for group in groups.values():
        partners[group] = group[control_partners(len(group))]
    rows = []
    for transform in map(parse_transform, progress.in_turn(_SUMMARY_TRANSFORMS if groups else ())):
        triples = _with_controls(contexts.triples(terms), partners)
        bias, control = ContextVectors(counts, contexts, transform).bias(triples).reshape(2, -1)
        rows += [
            {
                "transform": transform.name,
                "words": length,
                "terms": len(group),
                "mean_bias": bias[group].mean(),
                "within": share_within(bias[group], bounds[group]),
                "control_within": share_within(control[group], bounds[group]),
            }
            for length, group in groups.items()
        ]
    return rows


def noise_tables(vectors: ContextVectors, phrases: pa.Table) -> dict[str, Rows]:
    """The mean figures by count, and the share within the bound as each cause of failure is removed."""
    partners, words = control_partners(len(phrases)), own_words(vectors.counts, phrases)
    triples = vectors.contexts.triples(phrases)
    both = vectors.halves(_with_controls(triples, partners), np.vstack([words, words[partners]]))
    true, control = both.take(slice(len(phrases))), both.take(slice(len(phrases), None))
    bias, bounds = vectors.bias(triples), _bounds(phrases)
    figures = {
        "bias": bias,
        "noise": true.doubled(bias**2).noise(),
        "denoised_bias": root(true.squared_bias()),
    }
    biases = {
        "paper": bias,
        "without_own_words": root(bias**2 - true.squared_bias_at_own_words()),
        "denoised": figures["denoised_bias"],
        "denoised_control": root(control.squared_bias()),
        "corrected": true.corrected_bias(),
        "corrected_control": control.corrected_bias(),
    }
    is_known = ~np.isnan(biases["corrected_control"])
    by_bound = {name: is_known & chosen for name, chosen in bands(bounds).items()} | {ALL: is_known}
    return {
        "noise": [
            {"band": band, "phrases": int(chosen.sum())}
            | {name: float(values[chosen].mean()) for name, values in figures.items() if chosen.any()}
            for band, chosen in _count_bands(phrases["count"].to_numpy(), true.is_in_both)
        ],
        "bound": [
            {"band": band, "phrases": int(chosen.sum())}
            | {name: share_within(values[chosen], bounds[chosen]) for name, values in biases.items()}
            for band, chosen in by_bound.items()
        ],
    }


def _bounds(phrases: pa.Table) -> np.ndarray:
    count, count_s, count_t = (phrases[name].to_numpy() for name in ("count", "count_s", "count_t"))
    return bound(1 - count / count_s, 1 - count / count_t)


def _with_controls(triples: Triples, partners: np.ndarray) -> Triples:
    """Each phrase with its own parts, and then each with its partner's."""
    parts = triples.take(np.append(np.arange(len(triples)), partners))
    return Triples(np.tile(triples.phrase, 2), parts.s, parts.t)


def _count_bands(counts: np.ndarray, is_known: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Bands that span a factor of four from the lowest count, and then all phrases together."""
    steps = np.log2(counts / counts.min()).astype(int) // 2
    for step in np.unique(steps[is_known]).tolist():
        low = int(counts.min()) << 2 * step
        yield f"{low:,}–{4 * low - 1:,}", is_known & (steps == step)
    yield ALL, is_known

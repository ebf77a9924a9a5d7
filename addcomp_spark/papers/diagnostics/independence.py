"""The four distributions of Spearman's ρ in Figure 5 (assumptions B1 and C)."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from addcomp_spark.engine.threads import thread_map
from addcomp_spark.papers.diagnostics import spearman
from addcomp_spark.papers.diagnostics.exclusion import ColumnSample, Exclusions
from addcomp_spark.papers.diagnostics.study import MIN_TARGETS, Study, plain_table
from addcomp_spark.storage.store import Output, Stats

# All targets take part, but only this many context words. They give half a million pairs.
SAMPLED_CONTEXTS = 1000
_BIN_EDGES = np.arange(-100, 101) / 100

# The values of ρ, and the number of targets behind each.
Correlations = tuple[np.ndarray, int]


def check_independence(study: Study) -> Output:
    size = len(study.counts.lexicon)
    contexts = np.sort(np.random.default_rng(study.seed).permutation(size)[:SAMPLED_CONTEXTS])
    panels = correlations(study, contexts)
    defined = {name: (rho[~np.isnan(rho)], targets) for name, (rho, targets) in panels.items()}
    figures = {name: _summary(*panel) for name, panel in defined.items() if len(panel[0])}
    histogram = pa.concat_tables(_histogram(name, rho) for name, (rho, _) in defined.items())
    return Output({"histogram": histogram}, {"contexts": len(contexts), "panels": figures})


def correlations(study: Study, contexts: np.ndarray) -> dict[str, Correlations]:
    """The panels that the run's kinds allow, on these context words."""
    columns = {
        kind: ColumnSample.stack(
            [ColumnSample.cut(contexts, rows) for _, rows in study.counts.matrix(kind).partitions()]
        )
        for kind in study.usable("word", "unordered")
    }
    panels = {
        name: (spearman.between_columns(columns[kind].shares()), len(columns[kind].totals))
        for name, kind in (("words", "word"), ("bigrams", "unordered"))
        if kind in columns
    }
    return panels | (_exclusion_panels(study, contexts, **columns) if len(columns) == 2 else {})


def _exclusion_panels(
    study: Study, contexts: np.ndarray, word: ColumnSample, unordered: ColumnSample
) -> dict[str, Correlations]:
    """S and T play the same part in the theory, so each phrase enters both ways round."""
    phrases = study.counts.targets("unordered")
    ids = np.flatnonzero(phrases.s != phrases.t)
    if len(ids) < MIN_TARGETS:
        return {}
    exclusions = Exclusions.count(study.counts, phrases.take(ids), word, contexts)
    totals, phrase_totals = np.maximum(exclusions.totals, 1), np.maximum(unordered.totals[ids], 1)

    def correlate(index: int) -> tuple[float, float]:
        own = spearman.sparse_ranks(exclusions.column(index) / totals)
        phrase = spearman.sparse_ranks(unordered.column(index)[ids] / phrase_totals)
        return spearman.pearson(own, np.roll(own, len(ids))), spearman.pearson(own, np.tile(phrase, 2))

    with_partner, with_phrase = np.transpose(thread_map(correlate, range(len(contexts))))
    return {"exclusions": (with_partner, len(ids)), "phrase": (with_phrase, len(ids))}


def _summary(rho: np.ndarray, targets: int) -> Stats:
    critical = spearman.critical_rho(targets)
    return {
        "targets": targets,
        "pairs": len(rho),
        "median": np.median(rho),
        "median_size": np.median(np.abs(rho)),
        "positive": np.mean(rho > 0),
        "critical_rho": critical,
        "not_rejected": np.mean(np.abs(rho) < critical),
    }


def _histogram(name: str, rho: np.ndarray) -> pa.Table:
    pairs = np.histogram(rho, _BIN_EDGES)[0]
    bins = {"low": _BIN_EDGES[:-1], "high": _BIN_EDGES[1:]}
    return plain_table(panel=[name] * len(pairs), **bins, pairs=pairs, share=pairs / max(1, len(rho)))

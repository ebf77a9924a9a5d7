"""Zipf's law, p_i · i · ln n → 1 (assumption A)."""

import numpy as np

from addcomp_spark.papers.diagnostics.study import MIN_TARGETS, Study, log_spaced_ranks, plain_table
from addcomp_spark.storage.store import Output


def fit_line(ranks: np.ndarray, values: np.ndarray) -> tuple[float, float, float]:
    """The least-squares line of a log-log graph: its slope, its value at rank 1, and R²."""
    if len(ranks) < MIN_TARGETS:
        return np.nan, np.nan, np.nan
    x, y = np.log(ranks), np.log(values)
    slope, intercept = np.polyfit(x, y, 1)
    explained = 1 - np.var(y - slope * x) / np.var(y) if np.ptp(y) else np.nan
    return slope, np.exp(intercept), explained


def check_zipf(study: Study) -> Output:
    lexicon = study.counts.lexicon
    ranks = log_spaced_ranks(len(lexicon))
    counts = lexicon.counts[ranks - 1]
    shares = counts / lexicon.counts.sum()
    slope, first, r_squared = fit_line(ranks, shares)
    table = plain_table(
        rank=ranks,
        word=lexicon.words.take(ranks - 1),
        count=counts,
        share=shares,
        fitted=first * ranks**slope,
        assumed=1 / (ranks * (np.log(len(lexicon)) or np.nan)),
    )
    return Output({"ranks": table}, {"words": len(lexicon), "exponent": -slope, "r_squared": r_squared})

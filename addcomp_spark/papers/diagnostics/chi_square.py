"""The generalised Zipf law, context by context: the χ² test of Table 4."""

import numpy as np
from scipy.special import chdtrc

from addcomp_spark.papers.diagnostics.study import Study, plain_table
from addcomp_spark.storage.store import Output

BIN_EDGES = (16, 32, 64, 128)
BIN_NAMES = ("below_16", "from_16", "from_32", "from_64", "from_128")
PASS_MARK = 0.0001
# How a power law of index 1 divides the values from 16 up, which have probability m/16 in all.
_TAIL_SHARES = np.array([1 / 2, 1 / 4, 1 / 8, 1 / 8])
_M_RANGE = (1 / 16, 1 / 2)
_DEGREES_OF_FREEDOM = 3


def chi_square_test(bins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row of five frequencies: the best m, Pearson's χ² there, and its p-value.

    With u = m/16, χ² is (below²/(1 − u) + above²/u)/N − N. That is convex, with its minimum at the u below.
    """
    total, below = bins.sum(axis=1), bins[:, 0].astype(np.float64)
    above = np.sqrt((bins[:, 1:] ** 2.0 / _TAIL_SHARES).sum(axis=1))
    m = np.clip(BIN_EDGES[0] * above / (below + above), *_M_RANGE)
    u = m / BIN_EDGES[0]
    chi_square = np.maximum((below**2 / (1 - u) + above**2 / u) / total - total, 0)
    return m, chi_square, chdtrc(_DEGREES_OF_FREEDOM, chi_square)


def check_chi_square(study: Study) -> Output:
    lexicon = study.counts.lexicon
    bins = np.zeros((len(lexicon), len(BIN_NAMES)), np.int64)
    for ratios in study.ratios("word"):
        high = np.flatnonzero(ratios.data >= BIN_EDGES[0])
        np.add.at(bins, (ratios.indices[high], np.digitize(ratios.data[high], BIN_EDGES)), 1)
    bins[:, 0] = len(lexicon) - bins.sum(axis=1)
    m, chi_square, p = chi_square_test(bins)
    table = plain_table(
        rank=np.arange(1, len(lexicon) + 1),
        word=lexicon.words,
        **dict(zip(BIN_NAMES, bins.T, strict=True)),
        m=m,
        chi_square=chi_square,
        p_value=p,
        passed=p >= PASS_MARK,
    )
    # In a small lexicon even a word with no tail at all passes, so the pass rate would mean nothing.
    has_power = chi_square_test(np.array([[len(lexicon), 0, 0, 0, 0]]))[2][0] < PASS_MARK
    figures = {"contexts": len(lexicon), "pass_rate": np.mean(p >= PASS_MARK) if has_power else None}
    return Output({"contexts": table}, figures)

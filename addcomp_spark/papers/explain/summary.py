"""The terms of many analogies: their sizes by section, and how well each predicts success."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import rankdata

from addcomp_spark.evaluation.results import ALL
from addcomp_spark.papers.explain.questions import EXPLAINED, TOO_RARE
from addcomp_spark.storage.layout import schema
from addcomp_spark.storage.store import Stats

_TERMS = ("error", "rho", "sigma", "tau", "residual")
_EMBEDDED = tuple(f"embedded_{term}" for term in _TERMS)
FIGURES = (*_TERMS, "chance_rho", "control_rho", "kl", "rho_sigma_cosine", *_EMBEDDED)
SECTIONS = schema(
    string=["section"],
    int64=["total", "explained", "too_rare"],
    float64=["accuracy", "beats_control", *FIGURES],
)
SUCCESS = schema(string=["term"], float64=["mean_right", "mean_wrong", "auc", "auc_within_sections"])
_PREDICTORS = (*_TERMS, "kl", "embedded_error", "embedded_rho", "embedded_sigma", "embedded_tau")


def by_section(items: pa.Table) -> pa.Table:
    """Means over the analogies that are explained. The last row is for the whole file."""
    names = np.array(items["section"].to_pylist(), object)
    sections = [(name, items.filter(names == name)) for name in dict.fromkeys(names) if name]
    return pa.Table.from_pylist([_section(*section) for section in [*sections, (ALL, items)]], SECTIONS)


def _section(name: str, items: pa.Table) -> Stats:
    explained, rare = _with_status(items, EXPLAINED), _with_status(items, TOO_RARE)
    return {
        **{"section": name, "total": len(items), "explained": len(explained), "too_rare": len(rare)},
        "accuracy": _mean(explained["is_right"]),
        "beats_control": _mean(pc.less(explained["rho"], explained["control_rho"])),
        **{figure: _mean(explained[figure]) for figure in FIGURES},
    }


def by_success(items: pa.Table) -> pa.Table:
    """The rarity of the rarer set is added as a baseline, since noise inflates every term."""
    items = _with_status(items, EXPLAINED)
    is_right = np.array(items["is_right"].to_pylist(), bool)
    sections = np.unique(items["section"].fill_null("").to_pylist(), return_inverse=True)[1]
    predictors = {name: items[name].to_numpy() for name in _PREDICTORS}
    predictors["rarity"] = -np.log(np.minimum(items["picks"].to_numpy(), items["picks_star"].to_numpy()))
    rows = [
        {
            "term": name,
            "mean_right": _mean(values[is_right]),
            "mean_wrong": _mean(values[~is_right]),
            "auc": auc(values, is_right, np.zeros_like(sections)),
            "auc_within_sections": auc(values, is_right, sections),
        }
        for name, values in predictors.items()
    ]
    return pa.Table.from_pylist(rows, SUCCESS)


def auc(values: np.ndarray, is_right: np.ndarray, groups: np.ndarray) -> float | None:
    """The chance that a wrong analogy has a larger value than a right one of its group. Ties count half."""
    larger = pairs = 0.0
    for group in np.unique(groups):
        is_wrong = ~is_right[groups == group]
        wrong = is_wrong.sum()
        larger += rankdata(values[groups == group])[is_wrong].sum() - wrong * (wrong + 1) / 2
        pairs += wrong * (len(is_wrong) - wrong)
    return larger / pairs if pairs else None


def _with_status(items: pa.Table, status: str) -> pa.Table:
    return items.filter(pc.equal(items["status"], status))


def _mean(values: np.ndarray | pa.ChunkedArray) -> float | None:
    return pc.mean(values).as_py()

"""The table of what differs between two corpora: how often they use each word and term, and how."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.stats import false_discovery_control

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.exploring.keyness import keyness_table
from addcomp_spark.exploring.shift import Shift
from addcomp_spark.exploring.two_corpora import measure_shifts

FALSE_DISCOVERIES = 0.05
_RULES = "tokenization", "keep_case", "lemmatize", "language", "version"


def differences(sides: Sequence[Subcorpus]) -> pa.Table:
    """A row for each word of either lexicon and each term of either run, the most shifted first."""
    _warn_of_other_rules(sides)
    with progress.step("Comparing the corpora"):
        table = keyness_table(sides)
        shifts, contexts = measure_shifts(sides, table)
    for name, column in _shift_columns(shifts, contexts).items():
        table = table.append_column(name, column)
    return table.sort_by([("shifted", "descending"), ("shift", "descending"), ("text", "ascending")])


def _shift_columns(shifts: Sequence[Shift | None], contexts: Lexicon) -> dict[str, pa.Array]:
    measured = [shift for shift in shifts if shift]
    p_values = [shift.p_value for shift in measured]
    is_shifted = false_discovery_control(p_values) <= FALSE_DISCOVERIES if measured else np.zeros(0, bool)
    names = np.array(contexts.words.to_pylist(), object)
    texts = pa.list_(pa.string())
    columns = {
        "shift": pa.array([shift.distance for shift in measured], pa.float64()),
        "shifted": pa.array(is_shifted, pa.bool_()),
        "p_value": pa.array(p_values, pa.float64()),
        "contexts_a": pa.array([names[shift.contexts_a] for shift in measured], texts),
        "contexts_b": pa.array([names[shift.contexts_b] for shift in measured], texts),
    }
    is_measured = np.array([shift is not None for shift in shifts], bool)
    indices = pa.array(np.cumsum(is_measured) - 1, mask=~is_measured)
    columns = {name: column.take(indices) for name, column in columns.items()}
    return columns | {"shifted": columns["shifted"].fill_null(False)}


def _warn_of_other_rules(sides: Sequence[Subcorpus]) -> None:
    a, b = (run_rules(side.store).rules.to_json() for side in sides)
    if differing := [key for key in _RULES if a[key] != b[key]]:
        progress.log.warning(
            "The runs were made with different token rules (%s), which will show as differences between the "
            "corpora. Count both with the same options to avoid that.",
            "; ".join(f"{key.replace('_', '-')} {a[key]} and {b[key]}" for key in differing),
        )

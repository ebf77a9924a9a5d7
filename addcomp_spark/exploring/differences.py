"""The table of what differs between two corpora: how often they use each word and term, and how."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import false_discovery_control

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.association import signed_g_squared
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.reader import Counts
from addcomp_spark.exploring.shift import Shift
from addcomp_spark.exploring.text_finder import TextFinder
from addcomp_spark.exploring.two_corpora import measure_shifts
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

FALSE_DISCOVERIES = 0.05
_CONTEXTS = 10_000
_RULES = "tokenization", "keep_case", "lemmatize", "language", "version"


def differences(stores: Sequence[RunStore]) -> pa.Table:
    """A row for each word of either lexicon and each term of either run, the most shifted first."""
    _warn_of_other_rules(stores)
    runs = list(map(Counts, stores))
    words = _union([run.lexicon.words for run in runs])
    known_terms = pa.concat_tables(read_terms(store).select(["term", "type"]) for store in stores)
    terms = _union(known_terms["term"].chunks)
    finder = TextFinder.of(words, terms)
    with progress.step("Comparing the corpora"):
        counts = np.array([finder.count(store) for store in stores])
        overall = counts.sum(axis=0)
        commonest = np.argsort(-overall[: len(words)], kind="stable")[:_CONTEXTS]
        contexts = Lexicon(words.take(commonest), overall[commonest])
        shifts = measure_shifts(stores, finder, counts, contexts)
    tokens_a, tokens_b = (run.tokens for run in runs)
    types = known_terms["type"].take(pc.index_in(terms, known_terms["term"].combine_chunks()))
    columns = {
        "text": pa.concat_arrays([words, terms]),
        "type": ["word"] * len(words) + types.to_pylist(),
        "count_a": counts[0],
        "count_b": counts[1],
        "keyness": signed_g_squared(counts[1], overall, tokens_b, tokens_a + tokens_b),
        "log_ratio": np.log2(np.maximum(counts[1], 0.5) / tokens_b / (np.maximum(counts[0], 0.5) / tokens_a)),
    }
    table = pa.table(columns | _shift_columns(shifts, contexts))
    return table.sort_by([("shifted", "descending"), ("shift", "descending"), ("text", "ascending")])


def _union(texts: Sequence[pa.Array]) -> pa.Array:
    """Sorted, so that the order of the two runs changes nothing but the sides."""
    return pa.chunked_array(texts, pa.string()).unique().sort()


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
    places = pa.array(np.cumsum(is_measured) - 1, mask=~is_measured)
    columns = {name: column.take(places) for name, column in columns.items()}
    return columns | {"shifted": columns["shifted"].fill_null(False)}


def _warn_of_other_rules(stores: Sequence[RunStore]) -> None:
    a, b = (run_rules(store).rules.to_json() for store in stores)
    if differing := [key for key in _RULES if a[key] != b[key]]:
        progress.log.warning(
            "The runs were made with different token rules (%s), which will show as differences between the "
            "corpora. Count both with the same options to avoid that.",
            "; ".join(f"{key.replace('_', '-')} {a[key]} and {b[key]}" for key in differing),
        )

"""From a method's factors to the tables of an embedding."""

import numpy as np
import pyarrow as pa

from addcomp_spark.bias import bound
from addcomp_spark.bias.summary import summarize, summarize_order
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.embeddings.factors import Factors, Task
from addcomp_spark.embeddings.stored import BIAS, CONTEXTS, PHRASES, WORDS, to_column
from addcomp_spark.model.lengths import to_unit
from addcomp_spark.storage.store import Stats
from addcomp_spark.vectors.compositions import ADDITIVE

_PHRASES_AT_ONCE = 10_000


def to_tables(task: Task, factors: Factors) -> dict[str, pa.Table]:
    tables = {WORDS: _words(task, factors), CONTEXTS: _contexts(task, factors), **factors.tables}
    if task.has_phrases:
        phrases = task.counts.targets(task.scheme.phrase).to_table(task.counts.lexicon).drop_columns("listed")
        tables[PHRASES] = _with(phrases, _scaled(factors.targets[task.scheme.phrase]))
        if len(phrases) > 1:  # The control needs another phrase.
            tables[BIAS] = _with(phrases, _biases(task, factors))
    return tables


def summarize_bias(table: pa.Table) -> Stats:
    bounds, bias, control, reverse = (
        table[name].to_numpy() for name in ("bound", "bias", "control_bias", "reversed_bias")
    )
    return {**summarize(bounds, bias, control), "word_order": summarize_order(bounds, bias, reverse)}


def _words(task: Task, factors: Factors) -> pa.Table:
    lexicon = task.counts.lexicon.to_table()
    sides = {kind: factors.targets[kind] for kind in task.word_kinds}
    if len(sides) == 1:
        return _with(lexicon, _scaled(sides[task.scheme.first]))
    columns = _scaled(np.mean([to_unit(side)[0] for side in sides.values()], axis=0))
    for kind, side in sides.items():
        columns |= _scaled(side, kind, f"{kind}_length")
    return _with(lexicon, columns)


def _contexts(task: Task, factors: Factors) -> pa.Table:
    labels, words = np.divmod(np.arange(len(factors.contexts), dtype=np.int32), len(task.counts.lexicon))
    names = pa.array(KINDS[task.scheme.first].labels, pa.string())
    columns = {"context": words, "label": names.take(labels), "vector": to_column(factors.contexts)}
    return pa.table(columns | factors.context_columns)


def _biases(task: Task, factors: Factors) -> dict[str, pa.Array]:
    """‖v^{st} − ½(v^s + v^t)‖ between vectors of length 1, against the bound (section 5.5)."""
    scheme = task.scheme
    phrases = task.counts.targets(scheme.phrase)
    first, second = (to_unit(factors.targets[kind])[0] for kind in (scheme.first, scheme.second))

    def distances(of_phrases: np.ndarray, to_words_of: np.ndarray) -> np.ndarray:
        found = np.empty(len(phrases))
        for start in range(0, len(phrases), _PHRASES_AT_ONCE):
            some = slice(start, start + _PHRASES_AT_ONCE)
            natural, _ = to_unit(factors.targets[scheme.phrase][of_phrases[some]])
            words = phrases.take(to_words_of[some])
            found[some] = np.linalg.norm(natural - ADDITIVE.compose(first[words.s], second[words.t]), axis=1)
        return found

    own = np.arange(len(phrases))
    reverses = bound.reverses(phrases) if KINDS[scheme.phrase].is_ordered else np.full(len(phrases), -1)
    return {
        "bound": pa.array(bound.bound(*bound.proportions(phrases, task.counts.lexicon.counts))),
        "bias": pa.array(distances(own, own)),
        "control_bias": pa.array(distances(own, bound.control_partners(phrases))),
        "reversed_bias": pa.array(distances(reverses, own), mask=reverses < 0),
    }


def _scaled(vectors: np.ndarray, vector: str = "vector", length: str = "length") -> dict[str, pa.Array]:
    units, lengths = to_unit(vectors)
    return {vector: to_column(units), length: pa.array(lengths)}


def _with(table: pa.Table, columns: dict[str, pa.Array]) -> pa.Table:
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **columns})

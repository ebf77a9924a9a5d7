"""From a method's factors to the tables of an embedding."""

from collections.abc import Iterator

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
from addcomp_spark.vectors.stacking import row_blocks

_PHRASES_AT_ONCE = 1 << 15

# A table's name, and some of its rows.
TablePiece = tuple[str, pa.Table]


def tabulate(task: Task, factors: Factors) -> Iterator[TablePiece]:
    """The phrases come in several pieces, since a low threshold gives millions of them."""
    yield WORDS, _words(task, factors)
    yield CONTEXTS, _contexts(task, factors)
    yield from factors.tables.items()
    if task.has_phrases:
        yield from _phrases(task, factors)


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


def _phrases(task: Task, factors: Factors) -> Iterator[TablePiece]:
    """Their vectors, and then ‖v^{st} − ½(v^s + v^t)‖ for vectors of length 1, against the bound (§5.5)."""
    scheme, lexicon = task.scheme, task.counts.lexicon
    phrases = task.counts.targets(scheme.phrase)
    names = phrases.to_table(lexicon).drop_columns("listed")
    first, second = (to_unit(factors.targets[kind])[0] for kind in (scheme.first, scheme.second))
    reverses = bound.reverses(phrases, ordered=KINDS[scheme.phrase].is_ordered)
    # Each phrase is held against its own words, its control's and its reverse's. That last distance is the
    # reverse's reversed bias, and means nothing where there is no reverse.
    partners = np.stack([np.arange(len(phrases)), bound.control_partners(len(phrases)), reverses])
    distances, done = np.empty(partners.shape), 0
    for vectors in _phrase_vectors(task, factors):
        some = slice(done, done + len(vectors))
        natural = to_unit(vectors)[0]
        for row, words in zip(distances, map(phrases.take, partners[:, some]), strict=True):
            row[some] = np.linalg.norm(natural - ADDITIVE.compose(first[words.s], second[words.t]), axis=1)
        yield PHRASES, _with(names[some], _scaled(vectors))
        done = some.stop
    if len(phrases) > 1:  # The control needs another phrase.
        columns = {
            "bound": pa.array(bound.bound(*bound.proportions(phrases, lexicon.counts))),
            "bias": pa.array(distances[0]),
            "control_bias": pa.array(distances[1]),
            "reversed_bias": pa.array(distances[2, reverses], mask=reverses < 0),
        }
        yield BIAS, _with(names, columns)


def _phrase_vectors(task: Task, factors: Factors) -> Iterator[np.ndarray]:
    if factors.project is None:
        return row_blocks(factors.targets[task.scheme.phrase], _PHRASES_AT_ONCE)
    partitions = task.rows([task.scheme.phrase])
    return (factors.project(block) for rows in partitions for block in row_blocks(rows, _PHRASES_AT_ONCE))


def _scaled(vectors: np.ndarray, vector: str = "vector", length: str = "length") -> dict[str, pa.Array]:
    units, lengths = to_unit(vectors)
    return {vector: to_column(units), length: pa.array(lengths)}


def _with(table: pa.Table, columns: dict[str, pa.Array]) -> pa.Table:
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **columns})

"""The ranking of a run's bigram targets."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.bigrams import as_phrases, written_orders
from addcomp_spark.phrases.stored import FIGURES, FOUND, read_figures, rows_of, with_weights
from addcomp_spark.terms.stored import without_identifiers

SORT_KEYS = ("count", "priority", *FIGURES)
# Below this count, a phrase's compositionality is too noisy to rank by.
RELIABLE_COUNT = 10
# Sorted from the lowest up, since there a low value marks the phrases of interest.
_RISING = ("compositionality", "literal_s", "literal_t", "bound")


def ranking(counts: Counts, kind: str, sort: str = "priority", reverse: bool = False) -> pa.Table:
    """A row for each target of the kind. An unordered pair is the phrase that it is mostly written as."""
    targets = counts.targets(kind, listed=True)
    orders = [as_phrases(counts, targets)]
    if kind == "unordered":
        orders.append(as_phrases(counts, targets, is_reversed=True))
    figures = _figures(counts, pa.concat_tables(orders)["phrase"])
    by_order = figures["count"].fill_null(0).to_numpy().reshape(len(orders), -1)
    ids = np.arange(len(targets), dtype=np.int32)
    figures = with_weights(counts.store, figures.take(by_order.argmax(axis=0) * len(ids) + ids))
    table = figures.add_column(1, "id", pa.array(ids)).append_column("listed", pa.array(targets.listed))
    table = without_identifiers(table.append_column("priority", _priority(table)), "phrase")
    direction = "ascending" if (sort in _RISING) != reverse else "descending"
    return table.sort_by([(sort, direction), ("id", "ascending")])


def _figures(counts: Counts, phrases: pa.ChunkedArray) -> pa.Table:
    figures = read_figures(counts.store, phrases)
    if counts.store.has(FOUND):
        return figures
    from addcomp_spark.phrases.measure import measure_phrases  # A stored ranking needs no Numba.
    from addcomp_spark.phrases.stage import using_temporary

    bigrams = pa.concat_tables([written_orders(counts, listed=listed) for listed in (False, True)])
    return rows_of(using_temporary(counts, bigrams, lambda c: measure_phrases(counts, c, bigrams)), phrases)


def _priority(table: pa.Table) -> pa.Array:
    """High if the words attract each other, mean something else together, and are in use apart.

    The last factor matters because "buenos" already has the vector of "buenos aires".
    """
    npmi, compositionality, bound = (table[name].to_numpy() for name in ("npmi", "compositionality", "bound"))
    priority = npmi * (1 - np.clip(np.nan_to_num(compositionality), 0, 1)) * bound
    is_too_rare = pc.and_(table["listed"], pc.less(table["count"], RELIABLE_COUNT))
    return pa.array(priority, mask=is_too_rare.to_numpy(zero_copy_only=False))

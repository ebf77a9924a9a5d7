"""The bigram targets as phrases, each in the order in which it is written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.targets import Targets

PHRASE_KINDS = "ordered", "unordered"


def default_kind(counts: Counts) -> str:
    return "ordered" if counts.has("ordered") else "unordered"


def written_orders(counts: Counts, *, listed: bool) -> pa.Table:
    """The phrases to measure for the listed targets, or for the others. A ``count`` may be too high.

    An unordered pair gives both of its orders, unless an ordered target shows which is the usual one.
    """
    kinds = [kind for kind in PHRASE_KINDS if counts.has(kind)]
    targets = {kind: counts.targets(kind, listed=listed) for kind in kinds}
    targets = {kind: own.take(np.flatnonzero(own.listed == listed)) for kind, own in targets.items()}
    pairs = targets["unordered"]
    tables = []
    if (ordered := targets.get("ordered")) is not None:
        known = np.append(ordered.counts, 0)  # An order that is no target has the id −1.
        forward = known[ordered.find(pairs.s, pairs.t, ordered=True)]
        backward = known[ordered.find(pairs.t, pairs.s, ordered=True)]
        pairs = pairs.take(np.flatnonzero(2 * np.maximum(forward, backward) <= pairs.counts))
        tables.append(as_phrases(counts, ordered))
    tables += as_phrases(counts, pairs), as_phrases(counts, pairs, is_reversed=True)
    table = pa.concat_tables(tables)
    _, firsts = np.unique(table["phrase"].combine_chunks().dictionary_encode().indices, return_index=True)
    return table.take(firsts)


def as_phrases(counts: Counts, targets: Targets, *, is_reversed: bool = False) -> pa.Table:
    words, word_counts = counts.lexicon.words, counts.lexicon.counts
    s, t = (targets.t, targets.s) if is_reversed else (targets.s, targets.t)
    return pa.table(
        {
            "phrase": pc.binary_join_element_wise(words.take(s), words.take(t), " "),
            "s": words.take(s),
            "t": words.take(t),
            "count": targets.counts,
            "count_s": word_counts[s],
            "count_t": word_counts[t],
        }
    )

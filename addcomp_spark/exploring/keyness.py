"""How much more one of two corpora uses each word and term, allowing for its spread over documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.counting.association import signed_g_squared
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.frequencies import Frequencies, count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")


def keyness_table(sides: Sequence[Subcorpus]) -> pa.Table:
    """A row for each word of the sides' lexicons and each of their terms, if it occurs on either side."""
    table = _vocabulary(list(dict.fromkeys(side.store for side in sides)))
    forms = table["variants"].combine_chunks()
    a, b = (count_texts(side, forms.flatten(), forms.value_parent_indices().to_numpy()) for side in sides)
    tokens_a, tokens_b = (side.tokens for side in sides)
    g_squared = signed_g_squared(b.counts, a.counts + b.counts, tokens_b, tokens_a + tokens_b)
    columns = {
        "count_a": a.counts,
        "count_b": b.counts,
        "documents_a": a.documents,
        "documents_b": b.documents,
        "keyness": g_squared / _overdispersion(a, b, tokens_a / tokens_b),
        "llr": g_squared,
        "log_ratio": np.log2(np.maximum(b.counts, 0.5) / tokens_b / (np.maximum(a.counts, 0.5) / tokens_a)),
    }
    table = pa.table({"text": table["text"], "type": table["type"], **columns, "variants": forms})
    return table.filter(a.counts + b.counts > 0)


def _overdispersion(a: Frequencies, b: Frequencies, size_ratio: float) -> np.ndarray:
    """The variance of the difference in rates, over what independent uses would give (Rao and Scott, 1992).

    It is about n for a word whose n uses are all in one document.
    """
    independent = a.counts + b.counts * size_ratio**2
    return np.maximum((a.variances + b.variances * size_ratio**2) / np.where(independent, independent, 1), 1)


def _vocabulary(stores: Sequence[RunStore]) -> pa.Table:
    """Each ``text`` and its ``type``. Its hyphenated, closed and open forms are its ``variants``."""
    counts = Counter[str]()
    types: dict[str, str] = {}
    for store in stores:
        lexicon, terms = (
            Counts(store).lexicon,
            read_terms(store).select(["term", "count", "type"]).to_pydict(),
        )
        counts.update(dict(zip(lexicon.words.to_pylist(), lexicon.counts.tolist(), strict=True)))
        counts.update(dict(zip(terms["term"], terms["count"], strict=True)))
        types |= dict(zip(terms["term"], terms["type"], strict=True))
    groups: dict[str, set[str]] = defaultdict(set)
    for text in filter(_HYPHEN.search, counts):
        groups[_closed(text)] |= {text, _HYPHEN.sub("", text), _HYPHEN.sub(" ", text)}
    alone = []
    for text in counts:
        if group := groups.get(_closed(text)):
            group.add(text)
        else:
            alone.append([text])
    variants = alone + [sorted(group, key=lambda text: (-counts[text], text)) for group in groups.values()]
    texts = [forms[0] for forms in variants]
    table = pa.table(
        {"text": texts, "type": [types.get(text, "word") for text in texts], "variants": variants}
    )
    # Sorted, so that the order of the two sides changes nothing else.
    return table.take(pc.sort_indices(table["text"]))


def _closed(text: str) -> str:
    return _HYPHEN.sub("", text).replace(" ", "")

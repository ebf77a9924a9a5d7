"""The counts of words by document, put together from the index of each block."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from addcomp_spark.documents.parts import Part
from addcomp_spark.documents.table import Documents

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def postings(documents: Documents, words: Sequence[str] | pa.Array) -> csr_array:
    """Counts, with a row for each of the distinct words and a column for each document."""
    from scipy.sparse import csr_array  # It is slow to import, and a concordance does without.

    found = documents.map(partial(_postings, pa.array(words, pa.large_string())))
    rows, columns, counts = map(np.concatenate, zip(*found, strict=True))
    return csr_array((counts, (rows, columns)), shape=(len(words), len(documents)))


def word_matrix(documents: Documents) -> tuple[pa.Array, csr_array]:
    """Every word, in the order of ``vocabulary``, and its postings."""
    words = vocabulary(documents)["word"].combine_chunks()
    return words, postings(documents, words)


def vocabulary(documents: Documents) -> pa.Table:
    """Every ``word`` of the corpus, however rare, with its ``count``. The commonest come first."""
    table = pa.concat_tables(documents.map(_word_counts))
    sums = table.group_by("word", use_threads=False).aggregate([("count", "sum")])
    sums = pa.table({"word": sums["word"], "count": sums["count_sum"]})
    return sums.sort_by([("count", "descending"), ("word", "ascending")])


def _postings(wanted: pa.Array, part: Part) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    index = part.index()
    rows, sections, counts = index.postings(wanted)
    return rows, index.documents[sections], counts.astype(np.int32)


def _word_counts(part: Part) -> pa.Table:
    index = part.index()
    counts = np.diff(np.concatenate([[0], np.cumsum(index.counts, dtype=np.int64)])[index.starts])
    return pa.table({"word": index.words.cast(pa.large_string()), "count": counts}).filter(counts > 0)

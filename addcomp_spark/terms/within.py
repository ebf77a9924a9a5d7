"""A run's terms in some of its documents."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.terms.corrections import kept_with_breaks
from addcomp_spark.terms.stored import BEST_FIRST


def terms_within(corpus: Subcorpus, terms: pa.Table) -> pa.Table:
    """Those that occur there. A score grows with the logarithm of a term's use, and is scaled to match."""
    has_breaks = pc.field("term").isin(pa.array(kept_with_breaks(corpus.store), pa.string()))
    tables = [_counted(corpus, terms.filter(has_breaks == crosses), crosses) for crosses in (False, True)]
    return pa.concat_tables(tables).sort_by(BEST_FIRST)


def _counted(corpus: Subcorpus, terms: pa.Table, crosses_breaks: bool) -> pa.Table:
    if not len(terms):
        return terms
    found = count_texts(corpus, terms["term"].combine_chunks(), crosses_breaks=crosses_breaks)
    scale = np.log1p(found.counts) / np.log1p(np.maximum(terms["count"], 1))
    columns = {
        "count": found.counts,
        "documents": found.documents,
        "score": terms["score"].to_numpy() * scale,
    }
    for name, column in columns.items():
        terms = terms.set_column(terms.column_names.index(name), name, pa.array(column, from_pandas=True))
    return terms.filter(found.counts > 0)

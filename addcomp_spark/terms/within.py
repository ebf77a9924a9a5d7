"""A run's terms in some of its documents."""

import numpy as np
import pyarrow as pa

from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.terms.stored import BEST_FIRST


def terms_within(corpus: Subcorpus, terms: pa.Table) -> pa.Table:
    """Those that occur there. A score grows with the logarithm of a term's use, and is scaled to match."""
    found = count_texts(corpus, terms["term"].combine_chunks())
    scale = np.log1p(found.counts) / np.log1p(np.maximum(terms["count"], 1))
    columns = {
        "count": found.counts,
        "documents": found.documents,
        "score": terms["score"].to_numpy() * scale,
    }
    for name, column in columns.items():
        terms = terms.set_column(terms.column_names.index(name), name, pa.array(column, from_pandas=True))
    return terms.filter(found.counts > 0).sort_by(BEST_FIRST)

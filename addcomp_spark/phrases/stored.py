"""The stored figures of phrases, with the weight that the model gives each. Reading them needs no Numba."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.embeddings.term_weights import term_weights
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

# Under ln, two small samples resemble each other just by being sparse, which flatters rare phrases' vectors.
TRANSFORM = "sqrt"
# The user's phrases are measured apart from those that were found, so that listing one more is cheap.
STAGES = FOUND, LISTED = f"{layout.VERDICTS}/of=found", f"{layout.VERDICTS}/of=listed"
_MEASURED = (
    *("compositionality", "literal_s", "literal_t", "npmi", "llr", "natural_error", "composed_error"),
    *("bound", "bias", "noise", "denoised_bias", "corrected_bias"),
)
SCHEMA = pa.schema(
    dict.fromkeys(("phrase", "s", "t"), pa.string())
    | dict.fromkeys(("count", "count_s", "count_t"), pa.int64())
    | {"verdict": pa.string()}
    | dict.fromkeys(_MEASURED, pa.float64())
)
FIGURES = (*_MEASURED, "weight", "blended_error")
# What a table of terms gets.
TERM_COLUMNS = ("verdict", "bias", "bound", "noise", "denoised_bias", "compositionality", "weight")


def read_figures(store: RunStore, phrases: pa.ChunkedArray) -> pa.Table:
    """A row of ``SCHEMA`` for each phrase. It is all nulls for one that has not been measured."""
    stored = [store.table(stage) for stage in STAGES if store.has(stage)]
    return rows_of(pa.concat_tables([SCHEMA.empty_table(), *stored]), phrases)


def rows_of(figures: pa.Table, phrases: pa.ChunkedArray) -> pa.Table:
    return figures.take(pc.index_in(phrases, figures["phrase"].combine_chunks()))


def with_weights(store: RunStore, figures: pa.Table) -> pa.Table:
    """With ``weight`` and ``blended_error``, which are null if the run has no model."""
    weight = term_weights(store, figures["phrase"])
    natural, composed, noise, bias = (
        figures[name].to_numpy() ** 2
        for name in ("natural_error", "composed_error", "noise", "denoised_bias")
    )
    # The squared error is a parabola in the weight. Its curvature is the squared distance between the two.
    squared = weight * natural + (1 - weight) * composed - weight * (1 - weight) * (noise + bias)
    for name, values in ("weight", weight), ("blended_error", np.sqrt(np.maximum(squared, 0))):
        figures = figures.append_column(name, pa.array(values, mask=np.isnan(values)))
    return figures


def with_figures(store: RunStore, terms: pa.Table) -> pa.Table:
    """A table of terms with the ``TERM_COLUMNS``."""
    figures = read_figures(store, terms["term"]).set_column(0, "phrase", terms["term"])
    figures = with_weights(store, figures)
    for name in TERM_COLUMNS:
        terms = terms.append_column(name, figures[name])
    return terms


def stored_shares(store: RunStore) -> list[dict[str, Any]]:
    """The found terms' shares within the bound, by transform and length. Empty until they are measured."""
    return store.stats(FOUND)["within_bound"] if store.has(FOUND) else []

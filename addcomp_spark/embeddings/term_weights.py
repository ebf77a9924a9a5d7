"""The weight that the run's model gives to the own vector of a phrase."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.embeddings.stored import DEFAULT_NAME, TERMS, embedding_names, has_model, stage_name
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import read_corrections


def main_model(store: RunStore) -> str | None:
    """The name of the default embedding if it has terms, or else of the first that has."""
    names = [name for name in embedding_names(store) if has_model(store, name)]
    return DEFAULT_NAME if DEFAULT_NAME in names else next(iter(names), None)


def term_weights(store: RunStore, phrases: pa.ChunkedArray) -> np.ndarray:
    """0 for a phrase that the model has no vector for, and so composes. NaN if there is no model."""
    if (name := main_model(store)) is None:
        return np.full(len(phrases), np.nan)
    dropped = pa.array(read_corrections(store).drop, pa.string())
    terms = store.table(f"{stage_name(name)}/{TERMS}").filter(~pc.field("term").isin(dropped))
    return terms["weight"].take(pc.index_in(phrases, terms["term"].combine_chunks())).fill_null(0).to_numpy()

"""A run's model, with the user's corrections to its terms. Every query and export loads it here."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.bigrams import RunBigrams
from addcomp_spark.embeddings.stored import (
    MODEL,
    WORDS,
    Embedding,
    has_model,
    load_embedding,
    stage_name,
    to_matrix,
)
from addcomp_spark.engine.text_columns import with_column_from_text
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import read_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.privacy import without_identifiers
from addcomp_spark.model.term_matcher import MAY_HAVE_PUNCTUATION, written_forms
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import read_corrections
from addcomp_spark.terms.stored import kept_terms, read_terms


def open_model(store: RunStore, name: str | None = None, *, only_vectors: bool = False) -> Model:
    """Without a name: that of the embedding called "default", or else of the only one.

    ``only_vectors`` is for a single query. It leaves the vectors in the file, which the model holds open, and
    spares reading how the terms are written, which only segmenting and exporting need.
    """
    embedding, data = load_embedding(store, name), None
    if has_model(store, embedding.name):
        file = store.stored(f"{stage_name(embedding.name)}/{MODEL}")
        with file.open() as stream:
            data = read_model(stream, str(file), file.read_mapped() if only_vectors else None)
    return model_of(store, embedding, data, only_vectors=only_vectors)


def model_of(
    store: RunStore, embedding: Embedding, data: ModelData | None, *, only_vectors: bool = False
) -> Model:
    """``data`` is what the method ``blended`` made. The other methods have only their table of words."""
    dropped = sorted(read_corrections(store).drop)
    if data is None:
        data = _word_data(store, embedding)
    else:
        data = data.without([term for term in dropped if term in data.term_gains])
        data = _with_kept_terms(store, data)
        if not only_vectors:
            data = replace(data, written=_written_forms(store))
    data = replace(data, min_count=Counts(store).min_count, space=embedding.space)
    return Model(data, with_column_from_text, bigrams=RunBigrams(store, embedding, data, dropped))


def _written_forms(store: RunStore) -> dict[str, str]:
    terms = read_terms(store).filter(pc.match_substring_regex(pc.field("surface"), MAY_HAVE_PUNCTUATION))
    return written_forms(terms["term"].to_pylist(), terms["surface"].to_pylist())


def _word_data(store: RunStore, embedding: Embedding) -> ModelData:
    table = embedding.table(WORDS)
    words, counts = table["word"].to_pylist(), table["count"].to_numpy()
    data = ModelData.of_words(run_rules(store).rules, words, counts, to_matrix(table["vector"]))
    if "left" in table.column_names:
        data = replace(data, sides=(to_matrix(table["left"]), to_matrix(table["right"])))
    return without_identifiers(data)


def _with_kept_terms(store: RunStore, data: ModelData) -> ModelData:
    """A term that was kept after training is the sum of its words, until the next training."""
    kept = kept_terms(store).filter(pc.field("count") > 0)
    gains = kept["gain"].to_numpy().astype(np.float32)
    is_new = [
        data.term_gains.get(term) != gain
        for term, gain in zip(kept["term"].to_pylist(), gains.tolist(), strict=True)
    ]
    if not any(is_new):
        return data
    kept, model = kept.filter(is_new), Model(data)
    terms = kept["term"].to_pylist()
    sums = np.array([model.sum([term] if term in data.rows else term.split(" ")) for term in terms])
    return data.with_terms(terms, gains[is_new], kept["count"].to_numpy(), sums)

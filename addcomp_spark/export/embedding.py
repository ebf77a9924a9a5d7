"""Writing an embedding in the format that a name's ending asks for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.embeddings.stored import Embedding, no_model
from addcomp_spark.errors import InputError, require_choice
from addcomp_spark.export import model2vec
from addcomp_spark.export.vector_formats import format_of, joiner_for
from addcomp_spark.model import file as model_file
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.shrinking import parse_file_size, shrink
from addcomp_spark.queries.attested import attested_phrases
from addcomp_spark.storage.exports import require_free
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

SIDES = ("left", "right")


@dataclass(frozen=True)
class ExportOptions:
    with_phrases: bool = False
    with_terms: bool = False
    side: str | None = None
    max_size: int | str | None = None
    overwrite: bool = False


def export_embedding(
    store: RunStore, embedding: Embedding, to: Location, wanted: ExportOptions
) -> dict[str, Any]:
    name = to.name.lower()
    if wanted.max_size is not None and not name.endswith(model_file.SUFFIX):
        raise InputError(f"--max-size is for a model. Leave it out, or end the name in {model_file.SUFFIX}.")
    if wanted.with_phrases and wanted.with_terms:
        raise InputError("Give --with-phrases or --with-terms, not both: a bigram may be a term too.")
    if not name.endswith((model_file.SUFFIX, model2vec.SUFFIX)):
        return {"file": str(to), **_export_vectors(store, embedding, to, wanted)}
    model = _model_of(store, embedding)
    if wanted.with_phrases or wanted.side:
        raise InputError(f"{to.name} would hold words and terms. Leave out --with-phrases and --side.")
    if name.endswith(model_file.SUFFIX):
        require_free(to, store, wanted.overwrite)
        return {"file": str(to), **_export_model(model, to, wanted.max_size)}
    for member in model2vec.FILES:
        require_free(to / member, store, wanted.overwrite)
    model = model2vec.with_best_terms(model)
    model2vec.write_folder(to, model)
    return {
        "file": str(to),
        **_summary("Model2Vec", len(model.words), model.vectors.dim, terms=len(model.terms)),
    }


def _export_model(model: ModelData, file: Location, max_size: int | str | None) -> dict[str, Any]:
    if max_size is not None:
        model = shrink(model, parse_file_size(max_size))
    file.parent.make_folder()
    with file.create() as stream:
        model_file.write_model(stream, model)
    summary = _summary("addcomp model", len(model.words), model.vectors.dim, terms=len(model.terms))
    return summary | {"bits": model.vectors.bits}


def _export_vectors(
    store: RunStore, embedding: Embedding, file: Location, wanted: ExportOptions
) -> dict[str, Any]:
    format_, packed = format_of(file)
    require_free(file, store, wanted.overwrite)
    keys, vectors = _words(embedding, wanted.side)
    phrases: list[str] = []
    joiner = None
    if wanted.with_phrases or wanted.with_terms:
        phrases, own = _terms(store, embedding) if wanted.with_terms else _bigrams(store, embedding)
        joiner = joiner_for(embedding.words) if format_.is_word2vec else " "
        keys, vectors = keys + phrases, np.vstack([vectors, own])
    if joiner and format_.is_word2vec:
        # No word of the lexicon holds the joiner. A rarer one that does would pass for a phrase.
        kept = [place for place, key in enumerate(keys) if joiner not in key]
        phrases = [phrase for phrase in phrases if joiner not in phrase]
        keys, vectors = [keys[place].replace(" ", joiner) for place in kept], vectors[kept]
    file.parent.make_folder()
    with file.create() as raw, packed(raw) as stream:
        format_.write(stream, keys, vectors)
    added = {"terms" if wanted.with_terms else "phrases": len(phrases)}
    return _summary(format_.name, len(keys) - len(phrases), vectors.shape[1], **added) | {"joiner": joiner}


def _words(embedding: Embedding, side: str | None) -> tuple[list[str], np.ndarray]:
    if side is not None:
        require_choice("side", side, SIDES)
        if not embedding.is_ordered:
            raise InputError(
                f"{embedding.name!r} is not a Near-far embedding and has no sides. Leave out --side."
            )
        return embedding.words, embedding.first if side == "left" else embedding.second
    if model := embedding.model:
        return model.words, model.vectors[: len(model.words)]
    return embedding.words, embedding.vectors


def _bigrams(store: RunStore, embedding: Embedding) -> tuple[list[str], np.ndarray]:
    pairs, vectors = attested_phrases(store, embedding)
    return list(map(" ".join, pairs)), vectors


def _terms(store: RunStore, embedding: Embedding) -> tuple[list[str], np.ndarray]:
    model = _model_of(store, embedding)
    return model.terms, model.vectors[len(model.words) :]


def _model_of(store: RunStore, embedding: Embedding) -> ModelData:
    if embedding.model is None:
        raise no_model(embedding.name)
    current = read_terms(store).filter(pc.field("count") > 0)["term"].to_pylist()
    if set(current) != set(embedding.model.terms):
        progress.log.warning(
            "The run's terms have changed since the embedding %s was made, and this export has the earlier "
            "ones. To have the change, repeat `addcomp embed` and export again.",
            embedding.name,
        )
    return embedding.model


def _summary(format_: str, words: int, dim: int, *, phrases: int = 0, terms: int = 0) -> dict[str, Any]:
    return {"format": format_, "words": words, "phrases": phrases, "terms": terms, "dim": dim, "joiner": None}

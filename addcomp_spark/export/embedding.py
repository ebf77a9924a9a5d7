"""Writing an embedding in the format that a name's ending asks for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from addcomp_spark.errors import InputError, require_choice
from addcomp_spark.export import model2vec
from addcomp_spark.export.vector_formats import format_of, joiner_for
from addcomp_spark.model import file as model_file
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.model import Model
from addcomp_spark.model.neighbours import require_terms
from addcomp_spark.model.shrinking import parse_file_size, shrink
from addcomp_spark.storage.exports import check_destination, open_export, replace_folder
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

SIDES = ("left", "right")


@dataclass(frozen=True)
class ExportOptions:
    with_phrases: bool = False
    with_terms: bool = False
    side: str | None = None
    max_size: int | str | None = None
    overwrite: bool = False


def export_model(
    model: Model, to: Location, options: ExportOptions, store: RunStore | None
) -> dict[str, Any]:
    """``store`` is the model's run, if it has one, whose own tables must not be overwritten."""
    name = to.name.lower()
    if options.max_size is not None and not name.endswith(model_file.SUFFIX):
        raise InputError(f"--max-size is for a model. Leave it out, or end the name in {model_file.SUFFIX}.")
    if options.with_phrases and options.with_terms:
        raise InputError("Give --with-phrases or --with-terms, not both: a bigram may be a term too.")
    if not name.endswith((model_file.SUFFIX, model2vec.SUFFIX)):
        format_of(to)
        check_destination(to, store, options.overwrite)
        return {"file": str(to), **_export_vectors(model, to, options)}
    require_terms(model.data)
    if options.with_phrases or options.side:
        raise InputError(f"{to.name} would hold words and terms. Leave out --with-phrases and --side.")
    if name.endswith(model_file.SUFFIX):
        check_destination(to, store, options.overwrite)
        return {"file": str(to), **_export_file(model.data, to, options.max_size)}
    if (entry := to.stat()) and not entry.is_folder:
        raise InputError(f"{to} is a file, and Model2Vec takes a folder. Give another name.")
    for member in model2vec.FILES:
        check_destination(to / member, store, options.overwrite)
    replace_folder(to, model2vec.folder_files(model.data))
    summary = _summary("Model2Vec", len(model.data.words), model.dim, terms=len(model.data.terms))
    return {"file": str(to), **summary}


def _export_file(data: ModelData, file: Location, max_size: int | str | None) -> dict[str, Any]:
    if max_size is not None:
        data = shrink(data, parse_file_size(max_size))
    with open_export(file) as stream:
        model_file.write_model(stream, data)
    summary = _summary("addcomp model", len(data.words), data.vectors.dim, terms=len(data.terms))
    return summary | {"bits": data.vectors.bits}


def _export_vectors(model: Model, file: Location, options: ExportOptions) -> dict[str, Any]:
    format_, data = format_of(file), model.data
    keys, vectors = data.words, _word_vectors(data, options.side)
    phrases: list[str] = []
    joiner = None
    if options.with_phrases or options.with_terms:
        phrases, own = _phrases(model, options.with_terms)
        joiner = joiner_for(data.words[: data.lexicon_size]) if format_.is_word2vec else " "
        keys, vectors = keys + phrases, np.vstack([vectors, own])
    if joiner and format_.is_word2vec:
        # No word of the lexicon holds the joiner. A rarer one that does would pass for a phrase.
        kept = [index for index, key in enumerate(keys) if joiner not in key]
        phrases = [phrase for phrase in phrases if joiner not in phrase]
        keys, vectors = [keys[index].replace(" ", joiner) for index in kept], vectors[kept]
    with open_export(file) as stream:
        format_.write(stream, keys, vectors)
    added = {"terms" if options.with_terms else "phrases": len(phrases)}
    return _summary(format_.name, len(keys) - len(phrases), model.dim, **added) | {"joiner": joiner}


def _word_vectors(data: ModelData, side: str | None) -> np.ndarray:
    if side is None:
        return data.vectors[: len(data.words)]
    require_choice("side", side, SIDES)
    if data.sides is None:
        raise InputError("This is not a Near-far embedding, so it has no sides. Leave out --side.")
    return data.sides[SIDES.index(side)]


def _phrases(model: Model, are_terms: bool) -> tuple[list[str], np.ndarray]:
    if not are_terms:
        return model.bigrams.attested.texts, model.bigrams.attested.vectors
    require_terms(model.data)
    return model.data.terms, model.data.vectors[len(model.data.words) :]


def _summary(format_: str, words: int, dim: int, *, phrases: int = 0, terms: int = 0) -> dict[str, Any]:
    return {"format": format_, "words": words, "phrases": phrases, "terms": terms, "dim": dim, "joiner": None}

"""Loading a model from its file or from a run. A local file needs only the light install."""

from __future__ import annotations

import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import SUFFIX, read_model
from addcomp_spark.model.model import Model

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

    from addcomp_spark.storage.locate import PathLike
    from addcomp_spark.storage.store import RunStore


def load_model(path: str | os.PathLike[str], embedding: str | None = None) -> Model:
    """A file that `addcomp export` wrote, or the model of a run.

    ``embedding`` picks among a run's. By default it is the only one of the method ``blended``.
    """
    file = Path(path).expanduser()
    if embedding is None and os.path.isfile(file):
        with file.open("rb") as stream:
            return standalone_model(read_model(stream, str(file)))
    _require_full_install(f"{path} is no file on this machine, and a run")
    from addcomp_spark.embeddings.stored import embedding_names, has_model
    from addcomp_spark.storage.locate import locate
    from addcomp_spark.storage.store import RunStore

    location = locate(path)
    if (entry := location.stat()) is None:
        raise InputError(f"{location} does not exist. Name a model (NAME{SUFFIX}) or a run.")
    if entry.is_folder:
        store = RunStore.open(location)
        blended = [name for name in embedding_names(store) if has_model(store, name)]
        return _run_model(store, blended[0] if embedding is None and len(blended) == 1 else embedding)
    if embedding is not None:
        raise InputError(f"{location} is a file, which holds one model. Only a run has embeddings to name.")
    with location.open() as remote:
        return standalone_model(read_model(remote, str(location)))


def open_embedding(run: PathLike, name: str | None = None, *, spark: SparkSession | None = None) -> Model:
    """Without a name: the embedding called "default", or else the only one. A local run needs no Spark."""
    _require_full_install("A run")
    from addcomp_spark.storage.store import RunStore

    return _run_model(RunStore.open(run, spark), name)


def standalone_model(data: ModelData) -> Model:
    """One that belongs to no run."""
    return Model(data, _with_column, partial(_export, None))


def _run_model(store: RunStore, name: str | None) -> Model:
    from addcomp_spark.embeddings.loading import open_model

    model = open_model(store, name)
    return Model(model.data, _with_column, partial(_export, store), model.bigrams)


def _with_column(*arguments: Any, **options: Any) -> DataFrame:
    _require_full_install("A DataFrame")
    from addcomp_spark.engine.text_columns import with_column_from_text

    return with_column_from_text(*arguments, **options)


def _export(store: RunStore | None, model: Model, path: PathLike, **options: Any) -> dict[str, Any]:
    _require_full_install("An export")
    from addcomp_spark.export.embedding import ExportOptions, export_model
    from addcomp_spark.storage.locate import locate

    return export_model(model, locate(path), ExportOptions(**options), store)


def _require_full_install(what: str) -> None:
    if find_spec("addcomp_spark.storage") is None:
        raise InputError(
            f"{what} needs more than the light install, which only loads and queries a model's file. "
            "Install the whole product with `pip install .` in its checkout."
        )

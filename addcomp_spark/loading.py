"""Loading a model from its file or from a run. A local file needs only the light install."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path

from addcomp_spark.errors import InputError
from addcomp_spark.model.file import read_model
from addcomp_spark.model.model import Model


def load_model(path: str | os.PathLike[str], embedding: str | None = None) -> Model:
    """A file that `addcomp export` wrote, or the model of a run. ``embedding`` picks among a run's."""
    file = Path(path).expanduser()
    if embedding is None and os.path.isfile(file):
        with file.open("rb") as stream:
            return Model(read_model(stream, str(file)))
    if find_spec("addcomp_spark.storage") is None:
        raise InputError(
            f"{path} is no file on this machine. The light install loads only those; for a run, install "
            "addcomp-spark, or make a file with `addcomp export RUN --to NAME.addcomp`."
        )
    from addcomp_spark.embeddings.stored import find_model

    return Model(find_model(path, embedding))

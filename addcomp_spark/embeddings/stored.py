"""An embedding, and its tables in a run (docs/embeddings.md). Queries import this, so it stays light."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark.embeddings.recipes import BLENDED
from addcomp_spark.errors import InputError
from addcomp_spark.model.file import SUFFIX
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

DEFAULT_NAME = "default"
# The folders of an embedding's stage.
WORDS, PHRASES, CONTEXTS, SINGULAR_VALUES, BIAS = "words", "phrases", "contexts", "singular_values", "bias"
ROTATION, TERMS, MODEL = "rotation", "terms", f"model{SUFFIX}"
CHECKPOINT = "_checkpoint.npz"

# From a folder's name to its table, or to None if the embedding has no such table.
Tables = Callable[[str], pa.Table | None]


@dataclass(frozen=True, eq=False)
class Embedding:
    """The tables that a method has stored. ``open_model`` makes a model of them."""

    name: str
    settings: dict[str, Any]
    tables: Tables = field(repr=False)
    space: str | None = None

    def contexts(self) -> np.ndarray:
        """The context factor, with a row for each column of the counts. For the SVD it is V."""
        return to_matrix(self.table(CONTEXTS)["vector"])

    def singular_values(self) -> np.ndarray:
        """Largest first. Only the SVD has any."""
        table = self.tables(SINGULAR_VALUES)
        return np.empty(0) if table is None else table["value"].to_numpy()

    def table(self, folder: str) -> pa.Table:
        """A table that this method always stores."""
        table = self.tables(folder)
        assert table is not None
        return table


def stage_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?", name) or name.endswith(".parquet"):
        raise InputError(
            f"{name!r} cannot name an embedding. Use up to 64 letters and digits, with '-', '_' or '.' "
            "between them, such as svd-ln."
        )
    return f"{layout.EMBEDDINGS}/{name}"


def embedding_names(store: RunStore) -> list[str]:
    """Oldest first."""
    return [stage.partition("/")[2] for stage in store.stages(layout.EMBEDDINGS)]


def choose_embedding(store: RunStore, name: str | None) -> str:
    """Without a name: the embedding called "default", or else the only one."""
    names = embedding_names(store)
    if not names:
        raise InputError(f"{store.root} has no embedding. Make one with `addcomp embed RUN`.")
    if name is None and len(names) > 1 and DEFAULT_NAME not in names:
        raise InputError(
            f"{store.root} has several embeddings: {', '.join(names)}. Name one with --embedding."
        )
    if name is None:
        name = DEFAULT_NAME if DEFAULT_NAME in names else names[0]
    if name not in names:
        raise InputError(f"{store.root} has no embedding {name!r}. It has: {', '.join(names)}.")
    return name


def load_embedding(store: RunStore, name: str | None = None) -> Embedding:
    name = choose_embedding(store, name)
    record = store.record(stage_name(name))
    # A lexicon too small for the dimension that was asked for gets a lower one.
    settings = record.settings | {"dim": record.stats["dim"]}
    tables = partial(_read, store, stage_name(name), record.stats["tables"])
    return Embedding(name, settings, cache(tables), record.stats["space"])


def stored_settings(store: RunStore, name: str) -> dict[str, Any]:
    """The options that the embedding was made with."""
    settings = store.settings(stage_name(name))
    return {key: value for key, value in settings.items() if key not in ("terms_checksum", "aligned_to")}


def has_model(store: RunStore, name: str) -> bool:
    """Whether the embedding has a model's file, with vectors for terms and unknown words."""
    return store.settings(stage_name(name))["method"] == BLENDED


def _read(store: RunStore, stage: str, stored: list[str], folder: str) -> pa.Table | None:
    return store.table(f"{stage}/{folder}") if folder in stored else None


def write_tables(folder: Location, pieces: Iterable[tuple[str, pa.Table]]) -> list[str]:
    """A file for each piece of a table. Returns the tables' names."""
    files: Counter[str] = Counter()
    for name, piece in pieces:
        # Vectors hardly compress, and load quicker as they are.
        options = {"compression": "none", "use_dictionary": False, "row_group_size": 1 << 16}
        write_table(folder / name / layout.part(files[name]), piece, **options)
        files[name] += 1
    return list(files)


def to_column(vectors: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32, copy=False).ravel(), vectors.shape[1])


def to_matrix(column: pa.ChunkedArray) -> np.ndarray:
    values = [chunk.flatten().to_numpy() for chunk in column.chunks]
    return np.concatenate([np.empty(0, np.float32), *values]).reshape(-1, column.type.list_size)

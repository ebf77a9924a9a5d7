"""An embedding, and its tables in a run (docs/embeddings.md). Queries import this, so it stays light."""

from __future__ import annotations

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
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import SUFFIX, read_model
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

DEFAULT_NAME = "default"
# The folders of an embedding's stage.
WORDS, PHRASES, CONTEXTS, SINGULAR_VALUES, BIAS = "words", "phrases", "contexts", "singular_values", "bias"
TERMS, MODEL = "terms", f"model{SUFFIX}"

# From a folder's name to its table, or to None if the embedding has no such table.
Tables = Callable[[str], pa.Table | None]


@dataclass(frozen=True, eq=False)
class Embedding:
    """Rows are float32 and have length 1, except that a target with no contexts may have length 0."""

    name: str
    settings: dict[str, Any]
    words: list[str] = field(repr=False)  # by lexicon id
    vectors: np.ndarray = field(repr=False)  # each word on its own
    first: np.ndarray = field(repr=False)  # what stands for s in "s t"
    second: np.ndarray = field(repr=False)  # what stands for t
    tables: Tables = field(repr=False)
    # Vectors for any text, which only the method blended has.
    model: ModelData | None = field(repr=False)

    @staticmethod
    def from_tables(
        name: str, settings: dict[str, Any], tables: Tables, model: ModelData | None
    ) -> Embedding:
        words = tables(WORDS)
        assert words is not None
        vectors = to_matrix(words["vector"])
        first, second = (
            to_matrix(words[side]) if side in words.column_names else vectors for side in ("left", "right")
        )
        return Embedding(
            name, settings, words["word"].to_pylist(), vectors, first, second, cache(tables), model
        )

    @property
    def is_ordered(self) -> bool:
        """Whether "s t" and "t s" are different phrases. If not, a phrase is listed in one order only."""
        return self.settings["scheme"] == "nearfar"

    def phrases(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        """The phrases of Λ by target id, and their vectors. Empty if the run had no bigrams counted."""
        table = self.tables(PHRASES)
        if table is None:
            return [], self.vectors[:0]
        pairs = zip(table["s"].to_pylist(), table["t"].to_pylist(), strict=True)
        return list(pairs), to_matrix(table["vector"])

    def lengths(self, column: str = "length") -> np.ndarray:
        """The words' lengths before scaling. Near-far also has ``left_length`` and ``right_length``."""
        return self.table(WORDS)[column].to_numpy()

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
    return Embedding.from_tables(
        name, settings, tables, stored_model(store, name) if has_model(store, name) else None
    )


def has_model(store: RunStore, name: str) -> bool:
    return store.settings(stage_name(name))["method"] == BLENDED


def stored_model(store: RunStore, name: str | None = None) -> ModelData:
    """Without a name: that of the only embedding that has a model, or else of the usual one."""
    having = [each for each in embedding_names(store) if has_model(store, each)]
    name = having[0] if name is None and len(having) == 1 else choose_embedding(store, name)
    if name not in having:
        raise no_model(name)
    file = store.stored(f"{stage_name(name)}/{MODEL}")
    with file.open() as stream:
        return read_model(stream, str(file))


def find_model(path: PathLike, name: str | None) -> ModelData:
    """In a file or in a run, on any file system."""
    location = locate(path)
    if (entry := location.stat()) is None:
        raise InputError(f"{location} does not exist. Name a model (NAME{SUFFIX}) or a run.")
    if entry.is_folder:
        return stored_model(RunStore.open(location), name)
    if name is not None:
        raise InputError(f"{location} is a file, which holds one model. Only a run has embeddings to name.")
    with location.open() as stream:
        return read_model(stream, str(location))


def no_model(name: str) -> InputError:
    return InputError(
        f"The embedding {name!r} has vectors for the lexicon alone, and none for terms or unknown words. "
        f"Make one that has with `addcomp embed RUN --name {BLENDED} --method {BLENDED}`."
    )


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

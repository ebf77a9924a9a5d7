"""An embedding, and its tables in a run (docs/embeddings.md). Queries import this, so it stays light."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

DEFAULT_NAME = "default"
# The folders of an embedding's stage.
WORDS, PHRASES, CONTEXTS, SINGULAR_VALUES, BIAS = "words", "phrases", "contexts", "singular_values", "bias"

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

    @staticmethod
    def from_tables(name: str, settings: dict[str, Any], tables: Tables) -> Embedding:
        words = tables(WORDS)
        assert words is not None
        vectors = to_matrix(words["vector"])
        first, second = (
            to_matrix(words[side]) if side in words.column_names else vectors for side in ("left", "right")
        )
        return Embedding(name, settings, words["word"].to_pylist(), vectors, first, second, cache(tables))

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


def load_embedding(store: RunStore, name: str | None = None) -> Embedding:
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
    record = store.record(stage_name(name))
    # A lexicon too small for the dimension that was asked for gets a lower one.
    settings = record.settings | {"dim": record.stats["dim"]}
    return Embedding.from_tables(
        name, settings, partial(_read, store, stage_name(name), record.stats["tables"])
    )


def _read(store: RunStore, stage: str, stored: list[str], folder: str) -> pa.Table | None:
    return store.table(f"{stage}/{folder}") if folder in stored else None


def write_tables(folder: Location, tables: dict[str, pa.Table]) -> None:
    for name, table in tables.items():
        (folder / name).make_folder()
        with (folder / name / layout.part(0)).create() as stream:
            # Vectors hardly compress, and load quicker as they are.
            pq.write_table(table, stream, compression="none", use_dictionary=False, row_group_size=1 << 16)


def to_column(vectors: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32, copy=False).ravel(), vectors.shape[1])


def to_matrix(column: pa.ChunkedArray) -> np.ndarray:
    values = [chunk.flatten().to_numpy() for chunk in column.chunks]
    return np.concatenate([np.empty(0, np.float32), *values]).reshape(-1, column.type.list_size)


def to_unit(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows scaled to length 1, and their lengths before. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    return (vectors / np.where(lengths > 0, lengths, 1)[:, None]).astype(np.float32, copy=False), lengths

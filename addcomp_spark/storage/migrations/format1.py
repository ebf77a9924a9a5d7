"""The files of format 1. This describes a release, and never changes.

Its manifest named only their folders. They follow from the record, so a file that is lost is missed.
They have no checksum, so each is checked for its form as it is opened, and any exception means damage.
The result is a file as format 2 would have written it.
"""

import base64
import io
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from addcomp_spark.storage.stage import Record

_PART, _SPACE = "part-00000.parquet", "_space.npz"
_DIAGNOSTICS = {
    "zipf": ["ranks"],
    "independence": ["histogram"],
    "tails": ["examples", "fits", "ranked"],
    "chi-square": ["contexts"],
    "norms": ["by_lambda"],
    "sizes": ["by_size"],
}

Upgrade = Callable[[bytes], bytes]


def files_of(name: str, record: Record) -> list[str]:
    if record.paths != [name]:
        return record.paths
    return [f"{name}/{file}" for file in _files(name, record.stats)]


def _files(name: str, stats: dict[str, Any]) -> list[str]:
    match name.split("/"):
        case ["tokens"]:
            return list(stats["blocks"])
        case ["counts", _]:
            return [part["file"] for part in stats["parts"]]
        case ["halves", *_]:
            return [f"{quarter}/{part['file']}" for quarter, parts in stats.items() for part in parts]
        case ["bias", *_]:
            return [_SPACE, _PART]
        case ["explanations", "sets", _]:
            return [*(f"counts/{part['file']}" for part in stats["parts"]), f"sets/{_PART}"]
        case ["explanations", "embeddings", *_]:
            return [_SPACE]
        case ["explanations" | "embeddings", *_]:
            tables = stats["tables"]
        case ["phrases", *_]:
            tables = ["bound", "held_out", "noise", "ranking"]
        case ["simulations", _]:
            tables = [table for table, rows in stats.items() if rows]
        case ["diagnostics", check] if check in _DIAGNOSTICS:
            tables = _DIAGNOSTICS[check]
        case _:
            return [_PART]
    return [f"{table}/{_PART}" for table in sorted(tables)]


def upgrade_for(path: str, record: Record, stages: Mapping[str, Record]) -> Upgrade:
    folder, _, name = path.rpartition("/")
    if name.endswith(".npz"):
        return _arrays
    if folder == "tokens":
        return partial(_block, record.stats["blocks"][name])
    if "counts" in folder.split("/"):
        [part] = [part for part in record.stats["parts"] if part["file"] == name]
        return partial(_counts, part, stages["lexicon"].stats["words"])
    return _table


def _arrays(content: bytes) -> bytes:
    with np.load(io.BytesIO(content)) as archive:
        dict(archive)
    return content


def _table(content: bytes) -> bytes:
    _decode(content)
    return content


def _counts(part: dict[str, Any], words: int, content: bytes) -> bytes:
    """Ids out of range would make the kernels read outside their arrays."""
    table = _decode(content, read_dictionary=["label"])
    targets, contexts, counts = (table[name].to_numpy() for name in ("target", "context", "count"))
    _require(len(table) == part["cells"] and table["label"].null_count in (0, len(table)))
    _require(np.all(targets[:-1] <= targets[1:]) and np.all(counts > 0))
    _require(_is_within(targets, part["first"], part["stop"]) and _is_within(contexts, 0, words))
    _require(set(pc.unique(table["label"]).to_pylist()) <= {"N", "F", None})
    # Written again, since damaged statistics would hide rows, and can make PyArrow abort the process.
    rewritten = io.BytesIO()
    pq.write_table(table, rewritten, compression="none", use_dictionary=["label"], store_schema=False)
    return rewritten.getvalue()


def _block(size: int, content: bytes) -> bytes:
    """It has no text and no breaks. So each word is its own spelling, and a space stands between them."""
    options = pa.ipc.IpcReadOptions(use_threads=False)
    row = pa.ipc.open_file(pa.py_buffer(content), options=options).get_batch(0)
    row.validate(full=True)
    words = row["words"].values
    tokens, sentences, documents = (
        row[name].values.to_numpy() for name in ("tokens", "sentence_lengths", "document_lengths")
    )
    _require(_is_within(tokens, 0, len(words)) and min(sentences.min(), documents.min()) > 0)
    _require(sentences.sum() == len(tokens) == size and documents.sum() == len(sentences))
    columns = {
        "words": words,
        "sentence_lengths": sentences,
        "document_lengths": documents,
        "breaks": np.packbits(np.zeros(size, bool)),
        "spellings": words,
        "spelling_ids": tokens,
        "word_of_spelling": np.arange(len(words), dtype=np.int32),
        "gaps": pa.array([" ", "\n"], pa.large_string()),
        "gap_ids": np.zeros(size, np.int32),
        "ending_ids": np.ones(len(sentences), np.int32),
        "files": pa.nulls(1, pa.large_string()),
        "labels": pa.nulls(1, pa.large_string()),
        "origin_ids": np.zeros(len(documents), np.int32),
    }
    row = pa.record_batch({key: pa.LargeListArray.from_arrays([0, len(c)], c) for key, c in columns.items()})
    rewritten = io.BytesIO()
    with pa.ipc.new_file(rewritten, row.schema) as writer:
        writer.write_batch(row)
    return rewritten.getvalue()


def _decode(content: bytes, **options: Any) -> pa.Table:
    parquet = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False, **options)
    # PyArrow stores its own schema beside Parquet's, so a damaged name of a column shows.
    if stored := (parquet.metadata.metadata or {}).get(b"ARROW:schema"):
        names = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored))).names
        _require(names == parquet.schema_arrow.names)
    table = parquet.read(use_threads=False)
    table.validate(full=True)
    return table


def _is_within(ids: np.ndarray, start: int, stop: int) -> bool:
    return not len(ids) or start <= ids.min() <= ids.max() < stop


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("not a valid file of format 1")

"""Files of keys and vectors, for other tools: word2vec text or binary, a NumPy archive, or Parquet."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, count
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.embeddings.stored import to_column
from addcomp_spark.errors import InputError
from addcomp_spark.storage.exports import PACKERS
from addcomp_spark.storage.location import Location

_JOINERS = "_+~|^▁"
_PRIVATE_USE = 0xF0000


def _write_text(stream: BinaryIO, keys: list[str], vectors: np.ndarray) -> None:
    stream.write(b"%d %d\n" % vectors.shape)
    numbers = b" %.9g" * vectors.shape[1] + b"\n"  # Nine digits bring any float32 back exactly.
    for key, vector in zip(keys, vectors, strict=True):
        stream.write(key.encode() + numbers % tuple(vector.tolist()))


def _write_binary(stream: BinaryIO, keys: list[str], vectors: np.ndarray) -> None:
    stream.write(b"%d %d\n" % vectors.shape)
    for key, vector in zip(keys, vectors.astype("<f4", copy=False), strict=True):
        stream.write(b"%s %s\n" % (key.encode(), vector.tobytes()))


def _write_npz(stream: BinaryIO, keys: list[str], vectors: np.ndarray) -> None:
    """NumPy pads every key to the longest, so the keys are compressed, and padded one at a time."""
    key_type = np.dtype(f"<U{max(map(len, keys), default=1)}")
    header = {"descr": key_type.str, "fortran_order": False, "shape": (len(keys),)}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("keys.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array_header_1_0(member, header)
            member.writelines(np.array(key, key_type).tobytes() for key in keys)
        with archive.open(zipfile.ZipInfo("vectors.npy"), "w", force_zip64=True) as member:  # Not compressed.
            np.save(member, vectors)


def _write_parquet(stream: BinaryIO, keys: list[str], vectors: np.ndarray) -> None:
    table = pa.table({"key": keys, "vector": to_column(vectors)})
    pq.write_table(table, stream, use_dictionary=False, row_group_size=1 << 16)


@dataclass(frozen=True)
class VectorFormat:
    name: str
    write: Callable[[BinaryIO, list[str], np.ndarray], None]
    # The word2vec formats end a key at a space, and their readers unpack compressed files.
    is_word2vec: bool = False


_TEXT = VectorFormat("word2vec text", _write_text, is_word2vec=True)
_FORMATS = {
    "txt": _TEXT,
    "vec": _TEXT,
    "bin": VectorFormat("word2vec binary", _write_binary, is_word2vec=True),
    "npz": VectorFormat("NumPy", _write_npz),
    "parquet": VectorFormat("Parquet", _write_parquet),
}


def joiner_for(words: list[str]) -> str:
    """A character that is in no word, so that a key splits into its words in one way only."""
    used = set("".join(words))
    return next(mark for mark in chain(_JOINERS, map(chr, count(_PRIVATE_USE))) if mark not in used)


def format_of(file: Location) -> VectorFormat:
    extensions = file.name.lower().split(".")[1:]
    compression = extensions.pop() if file.ending in PACKERS else None
    format_ = _FORMATS.get(extensions[-1]) if extensions else None
    if format_ is None or (compression and not format_.is_word2vec):
        raise InputError(
            f"The name {file.name!r} does not say what to write. End it in .addcomp (a model), .model2vec, "
            ".txt or .vec (word2vec text), .bin (word2vec binary), .npz or .parquet. "
            "The word2vec formats may add .gz, .bz2, .xz or .zst."
        )
    return format_

"""Checksums of files. A file is hashed in pieces, so that a part of it can be checked without the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import xxhash

from addcomp_spark.engine.base import Engine
from addcomp_spark.storage.location import Entry, LocalLocation

PIECE_BYTES = 4 << 20
_DIGITS = 16
# About as much as the driver reads in a second.
_FEW_LOCAL_BYTES, _FEW_REMOTE_BYTES = 1 << 30, 32 << 20
_FEW_REMOTE_FILES = 64


@dataclass(frozen=True)
class Checksum:
    size: int
    xxh3: str  # XXH3-64 of each piece in turn, in hexadecimal

    def matches(self, number: int, piece: bytes) -> bool:
        return xxhash.xxh3_64_hexdigest(piece) == self.xxh3[number * _DIGITS : (number + 1) * _DIGITS]


def is_quick_to_hash(files: Sequence[Entry]) -> bool:
    size = sum(file.size for file in files)
    if all(isinstance(file.location, LocalLocation) for file in files):
        return size <= _FEW_LOCAL_BYTES
    return size <= _FEW_REMOTE_BYTES and len(files) <= _FEW_REMOTE_FILES


def checksums(files: Sequence[Entry], engine: Engine) -> list[Checksum]:
    """On the driver if that is quick, and otherwise in tasks."""
    if is_quick_to_hash(files):
        return _checksums(files)
    size = -(-len(files) // engine.cores)
    groups = [files[start : start + size] for start in range(0, len(files), size)]
    return [checksum for group in engine.map(groups, _checksums) for checksum in group]


def _checksums(files: Sequence[Entry]) -> list[Checksum]:
    return [_checksum(file) for file in files]


def _checksum(file: Entry) -> Checksum:
    size, digests = 0, []
    with file.location.open() as stream:
        while piece := stream.read(PIECE_BYTES):
            size += len(piece)
            digests.append(xxhash.xxh3_64_hexdigest(piece))
    return Checksum(size, "".join(digests))

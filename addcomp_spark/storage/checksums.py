"""Checksums of files. A file is hashed in pieces, so that a part of it can be checked without the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import xxhash

from addcomp_spark.engine.placement import HASHING, choose_engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.storage.location import Entry, LocalLocation

PIECE_BYTES = 4 << 20
_DIGITS = 16
# A remote byte costs so many local ones, and opening a remote file costs so many remote bytes.
_REMOTE_COST, _REMOTE_OPENING_BYTES = 32, 512 << 10


@dataclass(frozen=True)
class Checksum:
    size: int
    xxh3: str  # XXH3-64 of each piece in turn, in hexadecimal

    def matches(self, number: int, piece: bytes | memoryview) -> bool:
        return xxhash.xxh3_64_hexdigest(piece) == self.xxh3[number * _DIGITS : (number + 1) * _DIGITS]

    def matches_whole(self, content: memoryview) -> bool:
        pieces = (content[start : start + PIECE_BYTES] for start in range(0, len(content), PIECE_BYTES))
        return len(content) == self.size and "".join(map(xxhash.xxh3_64_hexdigest, pieces)) == self.xxh3


def is_quick_to_hash(files: Sequence[Entry]) -> bool:
    return _cost(files) <= HASHING.local_limit


def checksums(files: Sequence[Entry], spark: SparkEngine) -> list[Checksum]:
    if not files:
        return []
    engine = choose_engine(spark, HASHING, _cost(files))
    size = -(-len(files) // engine.cores)
    groups = [files[start : start + size] for start in range(0, len(files), size)]
    return [checksum for group in engine.map(groups, _checksums) for checksum in group]


def _cost(files: Sequence[Entry]) -> int:
    """In bytes on a local disk."""
    local = [file.size for file in files if isinstance(file.location, LocalLocation)]
    remote_bytes = sum(file.size for file in files) - sum(local)
    return sum(local) + _REMOTE_COST * (remote_bytes + _REMOTE_OPENING_BYTES * (len(files) - len(local)))


def _checksums(files: Sequence[Entry]) -> list[Checksum]:
    return [_checksum(file) for file in files]


def _checksum(file: Entry) -> Checksum:
    size, digests = 0, []
    with file.location.open() as stream:
        while piece := stream.read(PIECE_BYTES):
            size += len(piece)
            digests.append(xxhash.xxh3_64_hexdigest(piece))
    return Checksum(size, "".join(digests))

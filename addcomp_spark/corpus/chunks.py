"""Cutting a file into chunks of whole records, the same way wherever reading starts.

A file is a series of *pieces* of about a megabyte, grouped into numbered *segments*. Chunk k runs from the
first boundary in segment k to the first in a later segment. So a task can find its chunk from its own segment
onward, and no record is lost or read twice.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from operator import itemgetter
from typing import BinaryIO

from addcomp_spark.corpus import bzip2, decoding
from addcomp_spark.corpus.compression import PIECE_BYTES, reading, unpacked
from addcomp_spark.corpus.decoding import recoded
from addcomp_spark.corpus.formats.base import Format
from addcomp_spark.corpus.sources import Source

_LAST_BYTES = 200

Numbered = Iterator[tuple[int, bytes]]


def is_seekable(source: Source) -> bool:
    """Whether a chunk can be read without reading all before it."""
    return source.is_native and source.compression in (None, "bzip2") and not source.format.is_sequential


def segment_count(source: Source, chunk_bytes: int) -> int:
    return max(1, round(source.text_bytes / chunk_bytes))


def chunk_at(source: Source, number: int, chunk_bytes: int) -> bytes:
    """One chunk of a seekable file. It is empty if its segment has no boundary."""
    step = -(-source.size // segment_count(source, chunk_bytes))
    with reading(source.file) as stream:
        pieces = (_bzip2_pieces if source.compression else _plain_pieces)(stream, number, step)
        return _joined(_own(_checking_end(pieces, source.format), source.format.boundaries, number), source)


def chunks_in_turn(source: Source, chunk_bytes: int, first: int = 0, stride: int = 1) -> Numbered:
    """Every ``stride``th chunk of any file, found by reading it from the start."""
    pieces = _pieces_from_start(source, min(PIECE_BYTES, chunk_bytes))
    assigned = _assigned(pieces, source.format.boundaries, chunk_bytes)
    for number, group in groupby(_checking_end(assigned, source.format), itemgetter(0)):
        if number % stride == first:
            yield number, _joined((piece for _, piece in group), source)


def _pieces_from_start(source: Source, size: int) -> Iterator[bytes]:
    if source.format.is_sequential:
        return source.format.records(source.file, source.encoding)
    return unpacked(source.file, size) if source.is_native else recoded(source.file, source.encoding, size)


def _checking_end(pieces: Numbered, format_: Format) -> Numbered:
    last_bytes = b""
    for number, piece in pieces:
        last_bytes = (last_bytes + piece[-_LAST_BYTES:])[-_LAST_BYTES:]
        yield number, piece
    format_.check_end(last_bytes)


def _assigned(pieces: Iterable[bytes], boundaries: Sequence[re.Pattern[bytes]], chunk_bytes: int) -> Numbered:
    number = size = 0
    for piece in pieces:
        if size >= chunk_bytes and (cut := _cut(piece, boundaries)) is not None:
            yield number, piece[:cut]
            number, size, piece = number + 1, 0, piece[cut:]
        size += len(piece)
        yield number, piece


def _own(pieces: Numbered, boundaries: Sequence[re.Pattern[bytes]], number: int) -> Iterator[bytes]:
    started = number == 0
    for segment, piece in pieces:
        if segment > number and not started:
            return
        if (segment > number or not started) and (cut := _cut(piece, boundaries)) is not None:
            if started:
                yield piece[:cut]
                return
            started, piece = True, piece[cut:]
        if started:
            yield piece


def _plain_pieces(stream: BinaryIO, first: int, step: int) -> Numbered:
    stream.seek(first * step)
    for segment in count(first):
        for start in range(0, step, PIECE_BYTES):
            if not (piece := stream.read(min(PIECE_BYTES, step - start))):
                return
            yield segment, piece


def _bzip2_pieces(stream: BinaryIO, first: int, step: int) -> Numbered:
    return ((offset // step, piece) for offset, piece in bzip2.blocks_from(stream, first * step))


def _cut(piece: bytes, boundaries: Sequence[re.Pattern[bytes]]) -> int | None:
    return next((match.end() for boundary in boundaries if (match := boundary.search(piece))), None)


def _joined(pieces: Iterable[bytes], source: Source) -> bytes:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > decoding.MAX_LINE_BYTES:
            raise decoding.refuse_long_line(source.file)
    return b"".join(held)

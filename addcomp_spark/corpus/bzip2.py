"""Reading a bzip2 file from the middle, so that all cores can share the unpacking of one dump.

Its blocks are packed independently. Each starts with a 48-bit mark, at any bit of a byte, and so does the
end of each stream. The bits from one mark to the next, given a header and an end, are a whole bzip2 file.
indexed_bzip2 unpacks those. Given the real file, it would take a damaged later stream for the end.
"""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import indexed_bzip2

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS = 48, 32
_HEADER = b"BZh9"
# From a stream's end to the next stream's first mark: that end, padding to a whole byte, and a header.
_BETWEEN_STREAMS = _MARK_BITS + _CHECKSUM_BITS + 7 + 8 * len(_HEADER)
_READ_BYTES = 1 << 18
# A mark at each of the 8 bit offsets covers 7 bytes, and fixes the middle 5 of them.
_SHIFTED = [(mark, bit, (mark << 8 - bit).to_bytes(7)[1:6]) for mark in (_BLOCK, _END) for bit in range(8)]


class Bzip2Reader(io.RawIOBase):
    """All blocks, as a stream."""

    def __init__(self, stream: BinaryIO) -> None:
        self._blocks, self._block = blocks_from(stream, 0), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._block.readinto(buffer)) and (found := next(self._blocks, None)):
            self._block = io.BytesIO(found[1])
        return size


def blocks_from(stream: BinaryIO, offset: int) -> Iterator[tuple[int, bytes]]:
    """The byte offset and content of every block that starts at or after ``offset``."""
    marks = _marks(stream, offset)
    start, mark = next(marks, (0, None))
    is_retry = False
    for end, next_mark in marks:
        if mark == _END and end - start > _BETWEEN_STREAMS:
            raise EOFError("a block has no mark")
        if mark == _BLOCK:
            content = _unpacked(_as_whole_file(stream, start, end))
            if content is None and is_retry:
                raise EOFError("a block does not unpack")
            is_retry = content is None
            if content is None:
                continue  # Once in 2^48 bits, packed data looks like a mark.
            yield start // 8, content
        start, mark = end, next_mark
    last_byte = (start + _MARK_BITS + _CHECKSUM_BITS - 1) // 8
    if mark == _BLOCK or (mark == _END and len(_read(stream, last_byte, 2)) != 1):
        raise EOFError("it does not end with a whole stream")


def _marks(stream: BinaryIO, offset: int) -> Iterator[tuple[int, int]]:
    """The bit position and the kind of each mark."""
    while data := _read(stream, offset, _READ_BYTES + 6):
        found = []
        for mark, bit, middle in _SHIFTED:
            index = 0
            while 0 < (index := data.find(middle, index + 1)) <= _READ_BYTES:
                window = int.from_bytes(data[index - 1 : index + 6].ljust(7, b"\0"))
                if window >> 8 - bit & (1 << _MARK_BITS) - 1 == mark:
                    found.append((8 * (offset + index - 1) + bit, mark))
        yield from sorted(found)
        offset += _READ_BYTES


def _unpacked(packed: bytes) -> bytes | None:
    try:
        with indexed_bzip2.open(io.BytesIO(packed), parallelization=1) as content:
            return content.read()
    except (OSError, ValueError, RuntimeError, IndexError):
        return None


def _as_whole_file(stream: BinaryIO, start: int, end: int) -> bytes:
    """The block between these bit positions, with a header and an end."""
    length = max(end - start, _MARK_BITS + _CHECKSUM_BITS)
    data = _read(stream, start // 8, -(-end // 8) - start // 8)
    bits = int.from_bytes(data) >> -end % 8 & (1 << length) - 1
    # The checksum of a stream of one block is that of the block, which follows its mark.
    checksum = bits >> length - _MARK_BITS - _CHECKSUM_BITS & (1 << _CHECKSUM_BITS) - 1
    bits = (bits << _MARK_BITS | _END) << _CHECKSUM_BITS | checksum
    length += _MARK_BITS + _CHECKSUM_BITS
    return _HEADER + (bits << -length % 8).to_bytes(-(-length // 8))


def _read(stream: BinaryIO, offset: int, size: int) -> bytes:
    stream.seek(offset)
    return stream.read(size)

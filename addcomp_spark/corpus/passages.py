"""Reading one part of a file, as passages of sentence lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

import numpy as np

from addcomp_spark.corpus import chunks, decoding
from addcomp_spark.corpus.formats.base import BLANK_LINE, Malformed, SentenceLines
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.sources import Source, blaming

PSEUDO_DOCUMENT_SENTENCES = 100


@dataclass(frozen=True)
class Passage:
    """One chunk of a file, as sentence lines."""

    # The file's index in the corpus, its row group if it has any, and the chunk's number.
    position: tuple[int, int, int]
    text: SentenceLines
    source: Source
    damaged_lines: int = 0

    @property
    def lines(self) -> bytes:
        return self.text.lines


@dataclass(frozen=True)
class Split:
    """Part of the corpus's ``index``th file: a segment or row group, or else all of it.

    What cannot be entered in the middle, such as gzip, is shared by ``stride`` splits. Each unpacks all of it
    but parses only its own turn of the chunks. That ends as soon as unpacking once and shuffling the text
    would, and needs no disk.
    """

    index: int
    source: Source
    chunk_bytes: int
    work: int
    part: int | None = None
    turn: int = 0
    stride: int = 1

    def passages(self) -> Iterator[Passage]:
        with blaming(self.source.file):
            if isinstance(self.source.format, Parquet):
                yield from self._rows(self.source.format)
            elif self.part is not None:
                yield self._parsed(self.part, chunks.chunk_at(self.source, self.part, self.chunk_bytes))
            else:
                for number, chunk in chunks.chunks_in_turn(
                    self.source, self.chunk_bytes, self.turn, self.stride
                ):
                    yield self._parsed(number, chunk)

    def _parsed(self, number: int, chunk: bytes) -> Passage:
        format_ = self.source.format
        chunk, damaged = decoding.cleaned(chunk)
        if damaged and format_.options.encoding is None:
            raise decoding.refuse_damage(self.source.file, self.source.encoding)
        try:
            text = format_.sentence_lines(chunk)
        except Malformed as error:
            if error.line:
                error.line += sum(earlier.count(b"\n") for earlier in self._chunks_before(number))
            raise
        if format_.may_lack_documents and not any(text.offsets):
            text = text._replace(lines=_with_documents(text.lines))
        return Passage((self.index, 0, number), text, self.source, damaged)

    def _chunks_before(self, number: int) -> Iterator[bytes]:
        if self.part is not None:
            return (chunks.chunk_at(self.source, earlier, self.chunk_bytes) for earlier in range(number))
        numbered = chunks.chunks_in_turn(self.source, self.chunk_bytes)
        return (chunk for _, chunk in takewhile(lambda pair: pair[0] < number, numbered))

    def _rows(self, parquet: Parquet) -> Iterator[Passage]:
        assert self.part is not None
        for number, batches in enumerate(parquet.chunks(self.source.file, self.part, self.chunk_bytes)):
            if number % self.stride == self.turn:
                yield Passage((self.index, self.part, number), parquet.chunk_lines(batches), self.source)


def _with_documents(lines: bytes) -> bytes:
    """Text that marks no documents is cut into pseudo-documents, so that it can be halved fairly."""
    lines = lines.strip()
    if BLANK_LINE.search(lines):
        return lines
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    cuts = [0, *ends[PSEUDO_DOCUMENT_SENTENCES - 1 :: PSEUDO_DOCUMENT_SENTENCES].tolist(), len(lines)]
    return b"\n".join(lines[start:end] for start, end in pairwise(cuts))

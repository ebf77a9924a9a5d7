"""What a corpus format provides.

A format turns a chunk of a file into *sentence lines*: UTF-8 with one sentence a line and an empty line
between documents. Finding and numbering the words is then the same for all of them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import pyarrow as pa

from addcomp_spark.corpus.compression import Readable
from addcomp_spark.corpus.fields import Fields, fields_table
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.rules import Tokenization

LINE_END = re.compile(rb"\n")
BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")


class Unsuitable(Exception):
    """A file is no corpus. The message completes "FILE ..." with the cause, a full stop and the remedy."""


class Malformed(Exception):
    """A file breaks the rules of its format. The message is like that of ``Unsuitable``."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line  # Counted from 1, in the text that the format was given.


class Document(NamedTuple):
    """With neither a title nor fields, it is mere text: it may continue the last chunk's, or be nothing."""

    # None for a record that lacks the text field.
    sentences: list[str] | None
    title: str = ""
    fields: Fields | None = None


class SentenceLines(NamedTuple):
    lines: bytes
    # For each record: the byte of ``lines`` at which it starts, and a row of fields.
    offsets: list[int]
    fields: pa.Table
    # Whether the first record is the rest of one from an earlier chunk, if there is such a chunk.
    continues: bool = False
    textless_records: int = 0


@dataclass(frozen=True)
class Head:
    """The start of a file, decoded."""

    file: Readable
    text: str
    is_whole: bool

    @property
    def lines(self) -> list[str]:
        """The lines that are not blank, without one that is cut off."""
        lines = self.text.split("\n")
        return [line for line in (lines if self.is_whole else lines[:-1] or lines) if line.strip()]


@dataclass(frozen=True)
class Format:
    """An instance reads one file, and holds what that file's head has shown."""

    name: ClassVar[str]
    # What shows that a file has this format: the ending of its name, or fixed syntax at its start.
    endings: ClassVar[tuple[str, ...]] = ()
    signature: ClassVar[re.Pattern[str] | None] = None
    has_lemmas: ClassVar[bool] = False
    # Whether --text-column applies to it.
    has_columns: ClassVar[bool] = False
    # Whether its fields have types of their own. If not, numbers and dates are known by how they are written.
    is_typed: ClassVar[bool] = False
    # Whether a file may be one long run of sentences, which is then cut into pseudo-documents.
    may_lack_documents: ClassVar[bool] = False
    # Whether records can be found only by reading from the start, through ``records``.
    is_sequential: ClassVar[bool] = False
    # The time that a byte takes, against format `tokens`.
    slowness: ClassVar[int] = 4

    options: CorpusOptions

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        return bool(cls.signature and cls.signature.match(head.text))

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        return cls(options)

    @property
    def tokenization(self) -> Tokenization:
        return Tokenization.RAW

    @property
    def choice(self) -> str | None:
        """What to tell the user of how the file is read, with the flag that changes it."""
        return None

    @property
    def boundaries(self) -> tuple[re.Pattern[bytes], ...]:
        """A file may be cut where a match of one of these ends. The first is the best place."""
        return (LINE_END,)

    def records(self, file: Readable, encoding: str) -> Iterator[bytes]:
        """The content of a sequential file, in a form that can be cut at ``boundaries``."""
        raise NotImplementedError

    def check_end(self, last_bytes: bytes) -> None:
        """Object if the end of the file shows that it was cut short."""

    def documents(self, chunk: str) -> Iterator[Document]:
        raise NotImplementedError

    def sentence_lines(self, chunk: bytes) -> SentenceLines:
        return as_sentence_lines(self.documents(chunk.decode()))


def as_sentence_lines(documents: Iterable[Document]) -> SentenceLines:
    texts: list[bytes] = []
    offsets: list[int] = []
    records: list[Fields] = []
    offset, textless, continues = 0, 0, False
    for number, (sentences, title, fields) in enumerate(documents):
        textless += sentences is None
        # JSON's escapes can spell half a surrogate pair, which UTF-8 cannot hold.
        text = b"\n".join([each.encode("utf-8", "replace") for each in sentences or () if each])
        if title:
            fields = {**(fields or {}), "title": title}
        if text or fields is not None:
            continues |= number == 0 and fields is None
            offsets.append(offset)
            records.append(fields or {})
        if text:
            texts.append(text)
            offset += len(text) + 2
    return SentenceLines(b"\n\n".join(texts), offsets, fields_table(records), continues, textless)


def no_lemmas(options: CorpusOptions) -> Malformed:
    return Malformed(f"has no lemmas of its own. Pass --lemmatize {options.language} in place of --lemmas")


def before(start: bytes) -> re.Pattern[bytes]:
    """The boundary in front of a line that starts with this pattern."""
    return re.compile(rb"\n(?=[ \t]*(?:%s))" % start)

"""The columns of the CoNLL shared tasks: a word and its tags a line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from addcomp_spark.corpus.formats.base import BLANK_LINE, Document, Format, Head, Malformed, before
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.rules import Tokenization

_DOCUMENT_START = "-DOCSTART-"
# A chunk's or an entity's tag such as B-NP, a part of speech such as PRP$, or the tag of punctuation.
_TAG = re.compile(r"[BIESLU]-\S+|[A-Z][A-Z$\d|+-]*|-[A-Z]+-|\W+")


@dataclass(frozen=True)
class Conll(Format):
    name = "conll"
    endings = ("conll", "conllx", "iob", "iob2", "bio", "bioes")
    signature = re.compile(rf"\s*{_DOCUMENT_START}")
    may_lack_documents = True
    has_columns = True
    slowness = 2
    tokenization = Tokenization.SEGMENTED
    boundaries = (before(_DOCUMENT_START.encode()), BLANK_LINE)

    column: int = 0

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        wanted = options.text_column
        rows = [_fields(line) for line in head.lines if not _is_comment(line)]
        if wanted and wanted.isdecimal() and int(wanted) > 0:
            return cls(options, int(wanted) - 1)
        if rows and len({row[0] for row in rows}) == 1 < len(rows):
            raise Malformed("has no words in its first column. Give their column, as in --text-column 4")
        return cls(options, int(_is_numbered(rows)))

    @property
    def choice(self) -> str:
        return f"The words are in column {self.column + 1} (--text-column gives another's number)"

    def documents(self, chunk: str) -> Iterator[Document]:
        sentences: list[list[str]] = [[]]
        for number, line in enumerate(chunk.split("\n"), 1):
            if line.startswith(_DOCUMENT_START):
                yield Document([" ".join(words) for words in sentences])
                sentences = [[]]
            elif not line.strip():
                sentences.append([])
            elif not _is_comment(line):
                fields = _fields(line)
                if len(fields) <= self.column:
                    raise Malformed(f"has no column {self.column + 1}. Check --text-column", line=number)
                sentences[-1].append(fields[self.column])
        yield Document([" ".join(words) for words in sentences])


def _fields(line: str) -> list[str]:
    return line.strip().split("\t" if "\t" in line else None)


def _is_comment(line: str) -> bool:
    """The token # is followed by its tag, and a hashtag by no space."""
    first, *rest = line.split()
    return first in ("#", "#begin", "#end") and not (rest and _TAG.fullmatch(rest[0]))


def _is_numbered(rows: list[list[str]]) -> bool:
    return bool(rows) and all(row[0][0].isdigit() and len(row) > 1 for row in rows)

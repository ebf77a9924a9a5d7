"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus. Its syntactic words are the tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from addcomp_spark.corpus.formats.base import (
    BLANK_LINE,
    Document,
    Format,
    Head,
    Malformed,
    as_punctuation,
    before,
    no_lemmas,
)
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.rules import Tokenization

_STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARED_COLUMNS = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
_FIRST_WORD = re.compile(r"(1|1-\d+|0\.1)\t[^\t]+(\t[^\t]*){4}\t(\d*|_)(\t[^\t]*){3,}")
# A multiword token such as 1-2 is followed by its words, and an empty node such as 8.1 is not in the text.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=)?(.*)")


@dataclass(frozen=True)
class Conllu(Format):
    name = "conllu"
    has_lemmas = True
    may_lack_documents = True
    slowness = 2
    tokenization = Tokenization.SEGMENTED
    boundaries = (before(rb"# ?newdoc\b"), BLANK_LINE)

    columns: tuple[str, ...] = _STANDARD_COLUMNS

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        first = next((line for line in head.lines if not line.startswith("#")), "")
        return bool(_DECLARED_COLUMNS.match(head.text) or _FIRST_WORD.fullmatch(first))

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        declared = _DECLARED_COLUMNS.match(head.text)
        columns = tuple(declared[1].split()) if declared else _STANDARD_COLUMNS
        if "FORM" not in columns:
            raise Malformed("has no FORM among its global.columns. Use a copy that holds the words")
        lines = (line for line in head.lines if not line.startswith("#"))
        rows = [dict(zip(columns, line.split("\t"), strict=False)) for line in lines]
        if options.lemmas and rows and not any(map(_lemma, rows)):
            raise no_lemmas(options)
        return cls(options, columns)

    def documents(self, chunk: str) -> Iterator[Document]:
        label = ""
        sentences: list[list[str]] = [[]]
        is_numbered = "ID" in self.columns
        for number, line in enumerate(chunk.split("\n"), 1):
            if new_document := _NEW_DOCUMENT.match(line):
                yield Document([" ".join(words) for words in sentences], label)
                label, sentences = new_document[1], [[]]
            elif not line.strip():
                if not is_numbered:  # Numbers are surer than blank lines, which editors drop and double.
                    sentences.append([])
            elif not line.startswith("#") or (not is_numbered and "\t" in line):
                row = self._row(line, number)
                if row.get("ID") == "1":
                    sentences.append([])
                if row.get("ID", "0").isdigit():
                    sentences[-1].append(self._token(row))
        yield Document([" ".join(words) for words in sentences], label)

    def _row(self, line: str, number: int) -> dict[str, str]:
        row = dict(zip(self.columns, line.lstrip(" ").split("\t"), strict=False))
        identifier = row.get("ID", "0")
        if (identifier.isdigit() and len(row) == len(self.columns)) or _NOT_A_WORD.fullmatch(identifier):
            return row
        raise Malformed(
            f"has a line without CoNLL-U's {len(self.columns)} tab-separated fields: {line[:60]!r}. "
            "Mend it, or check --format",
            line=number,
        )

    def _token(self, row: dict[str, str]) -> str:
        if row.get("UPOS") == "PUNCT":
            return as_punctuation(row["FORM"])
        return (self.options.lemmas and _lemma(row)) or row["FORM"]


def _lemma(row: dict[str, str]) -> str | None:
    lemma = row.get("LEMMA", "").strip()
    return None if lemma in ("", "_") else lemma

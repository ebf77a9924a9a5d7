"""Vertical text (CWB, Sketch Engine): a token and its annotations a line, and tags on lines of their own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from addcomp_spark.corpus.formats.base import BLANK_LINE, Document, Format, Head, before, no_lemmas
from addcomp_spark.corpus.formats.tags import tag_fields
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.markup import BREAK, unescaped
from addcomp_spark.text.rules import Tokenization

_TAG = re.compile(r"<[/?!]?([A-Za-z_-][\w:.-]*)(?: .*|/)?>")
_DOCUMENT_TAGS = {"doc", "text"}
_SENTENCE_TAGS = {"s", "sentence"}
# Where no sentences are marked, these tags and tokens end them. So does a blank line.
_PARAGRAPH_TAGS = {"p", "head", "u", "item"}
# <g/> says only that no space stood between two tokens.
_GLUE = "g"
_STOPS = {".", "!", "?", "...", "…", "。"}
_ROWS_TO_BE_SURE = 20
_NO_LEMMA = {"", "_", "<unknown>", "@card@", "@ord@"}
_PART_OF_SPEECH_SUFFIX = re.compile(r".+-[a-z]")


@dataclass(frozen=True)
class Vertical(Format):
    name = "vertical"
    endings = ("vert", "vrt")
    has_lemmas = True
    may_lack_documents = True
    tokenization = Tokenization.SEGMENTED

    marks_sentences: bool = True
    column: int = 0
    # Sketch Engine's "lempos" column has lemmas such as clock-n.
    is_lempos: bool = False

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        """It opens with a tag, as WikiExtractor's output and TEI do, but has a single token on each line."""
        if not _TAG.fullmatch(head.text.lstrip().partition("\n")[0].strip()):
            return False
        tags, rows = _tags_and_rows(head)
        tokens = sum(" " not in row[0] and (len(row) > 1 or "<" not in row[0][1:]) for row in rows)
        if not rows or tokens < 0.9 * len(rows):
            return False
        is_sure = len(rows) >= _ROWS_TO_BE_SURE or any(len(row) > 1 for row in rows)
        return bool(tags & {*_SENTENCE_TAGS, _GLUE, "p"} or (tags & _DOCUMENT_TAGS and is_sure))

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        tags, rows = _tags_and_rows(head)
        marks_sentences = bool(tags & _SENTENCE_TAGS)
        if not options.lemmas:
            return cls(options, marks_sentences)
        if not (column := _lemma_column(rows)):
            raise no_lemmas(options)
        lemmas = [row[column] for row in rows if len(row) > column]
        is_lempos = sum(bool(_PART_OF_SPEECH_SUFFIX.fullmatch(lemma)) for lemma in lemmas) > len(lemmas) / 2
        return cls(options, marks_sentences, column, is_lempos)

    @property
    def choice(self) -> str | None:
        return (
            f"The lemmas are in column {self.column + 1} (--lemmatize uses a dictionary)"
            if self.column
            else None
        )

    @property
    def boundaries(self) -> tuple[re.Pattern[bytes], ...]:
        documents = before(rb"<(doc|text)[ >]")
        if self.marks_sentences:
            return documents, before(rb"<(s|sentence)[ >]")
        return documents, BLANK_LINE, re.compile(rb"\n\.(\t[^\n]*)?\r?\n")

    def documents(self, chunk: str) -> Iterator[Document]:
        ends = _DOCUMENT_TAGS | _SENTENCE_TAGS | (set() if self.marks_sentences else _PARAGRAPH_TAGS)
        fields: dict[str, str] | None = None
        sentences: list[list[str]] = [[]]
        for line in map(str.strip, chunk.split("\n")):
            if line[:1] == "<" and (tag := _TAG.fullmatch(line)):
                if tag[1] in _DOCUMENT_TAGS:
                    if any(sentences):
                        yield _document(sentences, fields)
                        fields = None
                    # A <text> just inside a <doc> keeps its fields.
                    fields, sentences = None if line[1] == "/" else (fields or {}) | tag_fields(line), []
                if tag[1] in ends:
                    sentences.append([])
                elif tag[1] != _GLUE and sentences[-1]:
                    sentences[-1].append(BREAK)
                continue
            word = line.partition("\t")[0]
            if word:
                sentences[-1].append(self._lemma(line) or word if self.column else word)
            if not self.marks_sentences and (not word or word in _STOPS):
                sentences.append([])
        yield _document(sentences, fields)

    def _lemma(self, line: str) -> str | None:
        fields = line.split("\t")
        lemma = fields[self.column].strip() if len(fields) > self.column else ""
        if self.is_lempos and lemma[-2:-1] == "-":
            lemma = lemma[:-2]
        return None if lemma in _NO_LEMMA else lemma


def _document(sentences: list[list[str]], fields: dict[str, str] | None) -> Document:
    return Document([unescaped(" ".join(words)) for words in sentences], fields=fields)


def _tags_and_rows(head: Head) -> tuple[set[str], list[list[str]]]:
    lines = [(line, _TAG.fullmatch(line)) for line in map(str.strip, head.lines)]
    return {tag[1] for _, tag in lines if tag}, [line.split("\t") for line, tag in lines if not tag]


def _lemma_column(rows: list[list[str]]) -> int | None:
    """The first column whose entries start like their words. A copy of the words is the last choice."""
    words = [[field.lower() for field in row] for row in rows if row[0].isalpha()]
    found = []
    for column in range(1, max(map(len, words), default=0)):
        pairs = [(row[0], row[column]) for row in words if len(row) > column]
        if 2 * sum(lemma.startswith(word[:2]) for word, lemma in pairs) >= len(words):
            found.append((all(word == lemma for word, lemma in pairs), column))
    return min(found)[1] if found else None

"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus. Its syntactic words are the tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from addcomp_spark.corpus.formats.base import BLANK_LINE, Document, Format, Head, Malformed, before, no_lemmas
from addcomp_spark.corpus.formats.tags import as_punctuation
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.rules import Tokenization

_STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_USED_FIELDS = {
    "ID": r"(?P<ID>\d+)",
    "FORM": r"(?P<FORM>[^\t]*)",
    "LEMMA": r"(?P<LEMMA>[^\t]*)",
    "UPOS": r"(?P<UPOS>[^\t]*)",
}
_DECLARED_COLUMNS = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
_FIRST_WORD = re.compile(r"(1|1-\d+|0\.1)\t[^\t]+(\t[^\t]*){4}\t(\d*|_)(\t[^\t]*){3,}")
# A multiword token such as 1-2 is followed by its words, and an empty node such as 8.1 is not in the text.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+\t")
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
        if "FORM" not in columns or len(set(columns)) < len(columns):
            raise Malformed("has global.columns without FORM, or with a name twice. Mend its first line")
        format_ = cls(options, columns)
        words = list(filter(None, map(format_._word_line.match, head.lines)))
        if options.lemmas and words and not any(map(_lemma, words)):
            raise no_lemmas(options)
        return format_

    def documents(self, chunk: str) -> Iterator[Document]:
        label = ""
        sentences: list[list[str]] = [[]]
        for number, line in enumerate(chunk.split("\n"), 1):
            if word := self._word_line.match(line):
                if word["ID"] == "1":
                    sentences.append([])
                sentences[-1].append(self._token(word))
            elif new_document := _NEW_DOCUMENT.match(line):
                yield Document([" ".join(words) for words in sentences], label)
                label, sentences = new_document[1], [[]]
            elif not line.strip():
                if "ID" not in self.columns:  # Numbers are surer: editors drop and double blank lines.
                    sentences.append([])
            elif not line.startswith("#") and not _NOT_A_WORD.match(line):
                raise Malformed(
                    f"has a line without CoNLL-U's {len(self.columns)} tab-separated fields: {line[:60]!r}. "
                    "Mend it, or check --format",
                    line=number,
                )
        yield Document([" ".join(words) for words in sentences], label)

    @cached_property
    def _word_line(self) -> re.Pattern[str]:
        """It has a group for each field that is used, which is empty if the file lacks that column."""
        fields = "\t".join(_USED_FIELDS.get(name, "[^\t]*") for name in self.columns)
        lacking = "".join(f"(?P<{name}>)" for name in _USED_FIELDS if name not in self.columns)
        return re.compile(f"(?!# |$) *{fields}{lacking}")

    def _token(self, word: re.Match[str]) -> str:
        if word["UPOS"] == "PUNCT":
            return as_punctuation(word["FORM"])
        return (self.options.lemmas and _lemma(word)) or word["FORM"]


def _lemma(word: re.Match[str]) -> str | None:
    lemma = word["LEMMA"].strip()
    return None if lemma in ("", "_") else lemma

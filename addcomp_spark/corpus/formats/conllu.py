"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus. Its syntactic words are the tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from addcomp_spark.corpus.formats.base import BLANK_LINE, Document, Format, Head, Malformed, before, no_lemmas
from addcomp_spark.corpus.formats.tags import as_punctuation
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.rules import Tokenization

_STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_NO_LEMMA = ("", "_")
_DECLARED_COLUMNS = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
_FIRST_WORD = re.compile(r"(1|1-\d+|0\.1)\t[^\t]+(\t[^\t]*){4}\t(\d*|_)(\t[^\t]*){3,}")
# A multiword token such as 1-2 is followed by its words, and an empty node such as 8.1 is not in the text.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+\t")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=)?(.*)")


@dataclass(frozen=True)
class Conllu(Format):
    name = "conllu"
    endings = ("conllu", "conllup")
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
        rows = [line.split("\t") for line in head.lines if not line.startswith("#")]
        lemmas = [[*row, ""][format_._index("LEMMA")].strip() for row in rows if len(row) >= len(columns)]
        if options.lemmas and lemmas and all(lemma in _NO_LEMMA for lemma in lemmas):
            raise no_lemmas(options)
        return format_

    def documents(self, chunk: str) -> Iterator[Document]:
        id_, form, lemma, upos = map(self._index, ("ID", "FORM", "LEMMA", "UPOS"))
        width, has_ids, wants_lemmas = len(self.columns), "ID" in self.columns, self.options.lemmas
        document: dict[str, str | None] | None = None
        sentences: list[list[str]] = [[]]
        for number, line in enumerate(chunk.split("\n"), 1):
            fields = line.lstrip(" ").split("\t")
            if len(fields) >= width and (fields[id_].isdecimal() if has_ids else line and line[:2] != "# "):
                fields.append("")
                if fields[id_] == "1":
                    sentences.append([])
                if fields[upos] == "PUNCT":
                    sentences[-1].append(as_punctuation(fields[form]))
                elif wants_lemmas and fields[lemma].strip() not in _NO_LEMMA:
                    sentences[-1].append(fields[lemma].strip())
                else:
                    sentences[-1].append(fields[form])
            elif new_document := _NEW_DOCUMENT.match(line):
                yield Document([" ".join(words) for words in sentences], fields=document)
                document, sentences = {"id": new_document[1].strip() or None}, [[]]
            elif not line.strip():
                if not has_ids:  # Numbers are surer: editors drop and double blank lines.
                    sentences.append([])
            elif not line.startswith("#") and not _NOT_A_WORD.match(line):
                raise Malformed(
                    f"has a line without CoNLL-U's {width} tab-separated fields: {line[:60]!r}. "
                    "Mend it, or check --format",
                    line=number,
                )
        yield Document([" ".join(words) for words in sentences], fields=document)

    def _index(self, column: str) -> int:
        """A column that the file lacks is read from an empty field that is put last."""
        return self.columns.index(column) if column in self.columns else -1

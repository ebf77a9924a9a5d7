"""RIS, in which reference managers and databases export bibliographies: each title with its abstract."""

import re
from collections.abc import Iterator
from typing import Self

from addcomp_spark.corpus.formats.base import Document, Format, Head, Malformed, before
from addcomp_spark.corpus.formats.converted import from_extra
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.sentences import split_sentences

# Exporters differ in the tags that they use for a title, an abstract, a year and a journal.
_TITLE, _ABSTRACT, _YEAR, _JOURNAL = ("TI", "T1"), ("AB", "N2"), ("PY", "Y1"), ("T2", "JF", "JO")
_TAGS = ["TY", "AU", "DO", *_TITLE, *_ABSTRACT, *_YEAR, *_JOURNAL]


class Ris(Format):
    name = "ris"
    endings = ("ris",)
    signature = re.compile(r"\s*TY  - ")
    boundaries = (before(rb"TY  - "),)

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        from_extra("rispy", head.file)
        return cls(options)

    def documents(self, chunk: str) -> Iterator[Document]:
        import rispy

        # As a list, a tag keeps all its lines.
        mapping = dict(zip(_TAGS, _TAGS, strict=True))
        records = rispy.loads(chunk, mapping=mapping, list_tags=_TAGS[1:], skip_unknown_tags=True)
        if len(records) != f"\n{chunk}".count("\nTY  -"):
            raise Malformed("has a record without its last line, `ER  -`. Export it again")
        for record in records:
            title, abstract = _value(record, _TITLE), _value(record, _ABSTRACT)
            fields = {
                "year": _value(record, _YEAR)[:4],
                "authors": "; ".join(filter(None, record.get("AU", ()))),
                "journal": _value(record, _JOURNAL),
                "doi": _value(record, ("DO",)),
            }
            sentences = split_sentences([title, abstract], self.options.language)
            yield Document(sentences or None, title, {name: text for name, text in fields.items() if text})


def _value(record: dict[str, list[str]], tags: tuple[str, ...]) -> str:
    """That of the first of the tags that has one."""
    values = (" ".join(record.get(tag, ())).strip() for tag in tags)
    return next(filter(None, values), "")

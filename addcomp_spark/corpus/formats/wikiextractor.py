"""WikiExtractor's output: articles in <doc> lines or as JSON, a paragraph a line, with stray markup."""

import re
from collections.abc import Iterator

from addcomp_spark.corpus.fields import Fields
from addcomp_spark.corpus.formats.base import Document, Format, Head, before
from addcomp_spark.corpus.formats.jsonl import first_records, is_json, json_records
from addcomp_spark.corpus.formats.tags import tag_fields
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.sentences import split_sentences

_DOC_LINE = re.compile(r"\n(<doc[ >][^\n]*|</doc>)")
_JSON_FIELDS = {"id", "url", "title", "text"}
# What stands for a formula or for code, and switches such as __NOTOC__.
_PLACEHOLDER = re.compile(r"formula_\d+|codice_\d+|__[A-Z]+(?:_[A-Z]+)*__")
# What starts a heading or a list item, in the output of 2019.
_MARKER = re.compile(r"(?:Section|BULLET)::::")


class WikiExtractor(Format):
    name = "wikiextractor"
    boundaries = (before(rb'<doc[ >]|\{"(id|revid|url|title|text)":'),)

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        if is_json(head.text) and options.text_column is None:
            first = first_records(head)[0]
            return first.keys() >= _JSON_FIELDS and "curid=" in str(first["url"])
        return bool(re.match(r"\s*<doc[ >]", head.text))

    def documents(self, chunk: str) -> Iterator[Document]:
        for fields, text in _json_articles(chunk) if is_json(chunk) else _tagged_articles(chunk):
            sentences = split_sentences(_without_markers(text).split("\n"), self.options.language)
            yield Document(sentences, fields=fields)


def _without_markers(text: str) -> str:
    """Its leftover tags and entities are like those of any raw text."""
    if "_" in text:
        text = _PLACEHOLDER.sub(BREAK, text)
    return _MARKER.sub(BREAK, text) if "::::" in text else text


def _tagged_articles(chunk: str) -> Iterator[tuple[Fields | None, str]]:
    parts = ["", *_DOC_LINE.split(f"\n{chunk.lstrip()}")]
    for tag, text in zip(parts[::2], parts[1::2], strict=True):
        yield tag_fields(tag) if tag.startswith("<doc") else None, text


def _json_articles(chunk: str) -> Iterator[tuple[Fields, str]]:
    """Only some versions repeat the title as the text's first line. It is a sentence either way."""
    for record in json_records(chunk):
        title, text = str(record.get("title") or ""), str(record.get("text") or "")
        has_title = text.partition("\n")[0].strip() == title.strip()
        fields = {name: value for name, value in record.items() if name != "text" and isinstance(value, str)}
        yield fields, text if has_title or not text else f"{title}\n{text}"

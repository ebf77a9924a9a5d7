"""JSON Lines: an object a line, each a document. Also objects that are indented, or listed in one array."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from addcomp_spark.corpus.formats.base import Document, Head, Malformed
from addcomp_spark.corpus.formats.columns import Table, choose_column, find_column
from addcomp_spark.corpus.options import CorpusOptions

_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]++|(?://|#|```).*+)*+")
_RECORD_START = re.compile(r'\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_SAMPLE_RECORDS = 100
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class JsonLines(Table):
    name = "jsonl"

    field: str = "text"
    indent: str = ""

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        return is_json(head.text)

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        records = first_records(head)
        fields: dict[str, Any] = {}
        for record in records:
            fields |= {name: value for name, value in _fields(record) if fields.get(name) is None}
        textual = [name for name, value in fields.items() if _may_be_text(value)]
        if len(records) == 1 and not find_column(textual, options.text_column):
            textual = []  # More likely a file of settings than a corpus.
        field = choose_column(list(fields), textual, options.text_column)
        lacking = sum(field not in dict(_fields(record)) for record in records)
        if options.text_column is None and 2 * lacking > len(records):
            raise Malformed(
                f"has no field {field!r} in {lacking} of its first {len(records)} records. Name the field "
                f"of the text with --text-column: {', '.join(textual)}"
            )
        indent = re.match(r"\s*\[\s*\n([ \t]*)\{", head.text)
        return cls(options, isinstance(fields[field], list), field, indent[1] if indent else "")

    @property
    def boundaries(self) -> tuple[re.Pattern[bytes], ...]:
        return (re.compile(rb"\n(?=%s\{)" % self.indent.encode()),)

    def documents(self, chunk: str) -> Iterator[Document]:
        return (Document(self.sentences(_value(record, self.field))) for record in json_records(chunk))


def is_json(text: str) -> bool:
    return bool(_RECORD_START.match(text, _next_record(text, 0)))


def first_records(head: Head) -> list[dict[str, Any]]:
    records = []
    try:
        for record in islice(json_records(head.text), _SAMPLE_RECORDS):
            records.append(record)
    except Malformed:
        if head.is_whole or not records:  # Otherwise the head may just end inside a record.
            raise
    return records


def json_records(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    while (start := _next_record(text, position)) < len(text):
        try:
            record, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", str(error)).removesuffix(" at").removesuffix(" starting")
            raise Malformed(
                f"has a record that is not valid JSON ({cause}): {text[start : start + 60]!r}. "
                "Mend or remove it; if it is the last, the file may be truncated"
            ) from None
        if isinstance(record, dict):
            yield record
        elif record is not None:
            raise Malformed(f"has {text[start:position][:60]!r} in place of a JSON object. Mend or remove it")


def _next_record(text: str, position: int) -> int:
    """Past an array's brackets and commas, and past comment lines."""
    between = _BETWEEN_RECORDS.match(text, position)
    return between.end() if between else position


def _fields(record: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{within}{name}.")
        else:
            yield within + name, value


def _may_be_text(value: Any) -> bool:
    return all(map(_may_be_text, value)) if isinstance(value, list) else isinstance(value, str | None)


def _value(record: dict[str, Any], field: str) -> Any:
    return record[field] if field in record else dict(_fields(record)).get(field)

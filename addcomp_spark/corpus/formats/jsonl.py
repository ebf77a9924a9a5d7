"""JSON Lines: an object a line, each a document. Also objects that are indented, or listed in one array."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

from addcomp_spark.corpus.formats.base import Document, Head, Malformed, Unsuitable
from addcomp_spark.corpus.formats.columns import find_column
from addcomp_spark.corpus.formats.records import SAMPLE_RECORDS, Record, Records, values_by_column
from addcomp_spark.corpus.options import CorpusOptions

_MAX_NESTING = 200

_TOO_DEEP = f"has lists or objects nested more than {_MAX_NESTING} deep, which is the limit. Flatten them"
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]++|(?://|#|```).*+)*+")
_RECORD_START = re.compile(r'\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_CONTAINERS = {dict, list}
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class JsonLines(Records):
    name = "jsonl"
    endings = ("jsonl", "ndjson")

    indent: str = ""
    is_array: bool = False

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        return is_json(head.text)

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        sample = first_records(head)
        if len(sample) == 1 and sample[0] and _is_by_columns(sample[0]):
            raise Unsuitable(
                'holds a table by columns. Write it by rows, as pandas does with to_json(orient="records")'
            )
        values = values_by_column(sample)
        textual = [name for name in values if _may_be_text(values[name])]
        if len(sample) == 1 and not find_column(textual, options.text_column):
            textual = []  # More likely a file of settings than a corpus.
        format_ = cls.for_sample(sample, list(values), textual, options)
        lacking = sum(format_.columns[-1] not in values_by_column([record]) for record in sample)
        if options.text_column is None and 2 * lacking > len(sample):
            raise Malformed(
                f"has no field {format_.column!r} in {lacking} of its first {len(sample)} records. Name the "
                f"field of the text with --text-column: {', '.join(textual)}"
            )
        indent = re.match(r"\s*\[\s*\n([ \t]*)\{", head.text)
        return replace(format_, indent=indent[1] if indent else "", is_array=head.text.lstrip()[:1] == "[")

    @property
    def boundaries(self) -> tuple[re.Pattern[bytes], ...]:
        return (re.compile(rb"\n(?=%s\{)" % self.indent.encode()),)

    def check_end(self, last_bytes: bytes) -> None:
        if self.is_array and last_bytes.rstrip(b", \t\r\n").endswith(b"}"):
            raise Malformed("is truncated: its array has no closing ]. Copy or write it again")

    def documents(self, chunk: str) -> Iterator[Document]:
        return map(self.document_of, json_records(chunk))


def is_json(text: str) -> bool:
    return bool(_RECORD_START.match(text, _next_record(text, 0)))


def first_records(head: Head) -> list[Record]:
    records = []
    try:
        for record in islice(json_records(head.text), SAMPLE_RECORDS):
            records.append(record)
    except Malformed:
        if head.is_whole or not records:  # Otherwise the head may just end inside a record.
            raise
    return records


def json_records(text: str) -> Iterator[Record]:
    end = 0
    while (start := _next_record(text, end)) < len(text):
        try:
            record, end = _parsed(text, start)
        except Malformed as error:
            error.line = text.count("\n", 0, start) + 1
            raise
        if record is not None:
            yield record


def _parsed(text: str, start: int) -> tuple[Record | None, int]:
    try:
        record, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except ValueError as error:
        cause = getattr(error, "msg", str(error)).removesuffix(" at").removesuffix(" starting")
        raise Malformed(
            f"has a record that is not valid JSON ({cause}): {text[start : start + 60]!r}. "
            "Mend or remove it; if it is the last, the file may be truncated"
        ) from None
    if not isinstance(record, dict | None):
        raise Malformed(f"has {text[start:end][:60]!r} in place of a JSON object. Mend or remove it")
    if record and not _CONTAINERS.isdisjoint(map(type, record.values())):
        brackets = text.count("[", start, end) + text.count("{", start, end)
        if brackets > _MAX_NESTING and _depth(record) > _MAX_NESTING:
            raise Malformed(_TOO_DEEP)
    return record, end


def _next_record(text: str, position: int) -> int:
    """Past an array's brackets and commas, and past comment lines."""
    if text.startswith("\n{", position):  # Only a short cut.
        return position + 1
    between = _BETWEEN_RECORDS.match(text, position)
    return between.end() if between else position


def _depth(record: Any) -> int:
    depth, level = 0, [record]
    while level:
        contents = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in contents for item in items if isinstance(item, dict | list)]
        depth += 1
    return depth


def _is_by_columns(record: Record) -> bool:
    """Whether each field maps the numbers of rows to their values."""
    columns = record.values()
    return all(isinstance(rows, dict) and len(rows) > 1 and "".join(rows).isdecimal() for rows in columns)


def _may_be_text(values: list[Any]) -> bool:
    present = [value for value in values if value is not None]
    return not present or any(isinstance(value, str) for value in present)

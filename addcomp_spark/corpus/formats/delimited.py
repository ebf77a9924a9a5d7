"""CSV and TSV: each row is a document, in the column that the header names."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, starmap
from typing import ClassVar, Self

from addcomp_spark.corpus.compression import SUFFIX
from addcomp_spark.corpus.formats.base import Document, Head, Malformed, Unsuitable
from addcomp_spark.corpus.formats.cells import Table, refuse_printed_lists
from addcomp_spark.corpus.formats.columns import choose_column, find_column, find_label
from addcomp_spark.corpus.formats.headers import from_header, is_numbered_text, is_table, is_unnamed_table
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.tabular.rows import Row, UnclosedQuote, read_rows

_SAMPLE_ROWS = 50
_ROWS_A_PIECE = 256
_TABLE_SUFFIX = re.compile(rf"\.[ct]sv({SUFFIX})?$", re.IGNORECASE)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


@dataclass(frozen=True)
class Csv(Table):
    name = "csv"
    is_sequential = True  # A line end may be inside quotes.
    delimiters: ClassVar[str] = ",;\t|"
    escape: ClassVar[str | None] = None

    delimiter: str = ","
    # Empty if the column is given by its number. Rows up to and including this one hold no text.
    header: tuple[str, ...] = ()

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        _, rows = cls._sample(head, options)
        return is_table(rows, options.text_column) or bool(_TABLE_SUFFIX.search(head.file.name))

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        delimiter, rows = cls._sample(head, options)
        names, wanted = rows[0], options.text_column or ("2" if is_numbered_text(rows) else None)
        if wanted and wanted.isdecimal() and 0 < int(wanted) <= len(names):
            refuse_printed_lists(wanted, _column(rows, int(wanted) - 1), options)
            return cls(options, wanted, delimiter=delimiter)
        # A lone column must be named too, for its first row may be text.
        candidates = names if len(names) > 1 or find_column(names, wanted) else []
        try:
            column = choose_column(names, candidates, wanted)
        except Unsuitable as error:
            advice = "If that is no header, give the column's number; if it is no table, pass --format text"
            raise Unsuitable(f"{error}. {advice}") from None
        refuse_printed_lists(column, _column(rows[1:], names.index(column)), options)
        return cls(options, column, delimiter=delimiter, header=tuple(names))

    @classmethod
    def _sample(cls, head: Head, options: CorpusOptions) -> tuple[str, list[list[str]]]:
        """The delimiter that shows the text column, or else the most columns, and the first rows."""
        samples = {}
        for delimiter in cls.delimiters:
            rows = cls._rows((f"{line}\n" for line in head.text.split("\n")), delimiter)
            filled: list[list[str]] = []
            with suppress(Malformed):  # The head may end inside quotes. Real faults are met again later.
                filled.extend(islice((cells for _, cells in rows if "".join(cells).strip()), _SAMPLE_ROWS))
            samples[delimiter] = from_header(filled, options.text_column)

        def merit(delimiter: str) -> tuple[bool, int]:
            names = samples[delimiter][0]
            return find_column(names, options.text_column) is not None, len(names)

        best = max(samples, key=merit)
        return best, samples[best]

    @classmethod
    def _rows(cls, lines: Iterator[str], delimiter: str) -> Iterator[Row]:
        try:
            yield from read_rows(lines, delimiter, escape=cls.escape, strict=delimiter != "\t")
        except UnclosedQuote as error:
            raise Malformed(
                f'{error}. Write a quote inside a field as "", or pass --format csv-backslash if it is '
                'written \\", as by Spark. Check also that the file is not truncated'
            ) from None

    def records(self, lines: Iterator[str]) -> Iterator[bytes]:
        """Each row's text and label, as a line of JSON."""
        as_json = _ENCODER.encode  # It is several times as quick on a string as on a list.
        records = (f"[{as_json(text)},{as_json(label)}]\n" for text, label in self._texts_and_labels(lines))
        while text := "".join(islice(records, _ROWS_A_PIECE)):
            yield text.encode(errors="surrogateescape")

    def documents(self, chunk: str) -> Iterator[Document]:
        records = json.loads("[" + chunk.strip().replace("\n", ",") + "]")
        return starmap(self.document, records)

    def _texts_and_labels(self, lines: Iterator[str]) -> Iterator[tuple[str | None, str]]:
        header = list(self.header)
        place = header.index(self.column) if header else int(self.column) - 1
        label_name = find_label(header, self.column)
        label_place = header.index(label_name) if label_name else None
        in_body, last_width = not header, len(header)
        last_line = deque([""], maxlen=1)
        for number, cells in self._rows(_noting(lines, last_line), self.delimiter):
            if in_body:
                last_width = len(cells)
            cells[0] = cells[0].removeprefix("\ufeff")
            if cells == header:  # It comes again in files that were joined with `cat`.
                in_body = True
            elif in_body and "".join(cells).strip():
                label = cells[label_place] if label_place is not None and label_place < len(cells) else ""
                yield self._text_of(cells, place, number), label
        if last_width < len(header) and _is_unended(last_line[0]):
            raise Malformed(
                f"seems truncated: its last row has {last_width} of {len(header)} fields, and no line "
                "end. Copy it again, or end that line if the row is whole"
            )

    def _text_of(self, cells: list[str], place: int, number: int) -> str | None:
        width = len(self.header)
        if place >= len(cells):
            return None
        is_last = place == width - 1 if self.header else self.options.text_column is None
        if is_last:  # Missing quotes do no harm in the last column.
            return self.delimiter.join(cells[place:])
        if width and "".join(cells[width:]).strip():
            raise Malformed(
                f"has {len(cells)} fields in line {number:,}, and {width} in its header. "
                f"Put double quotes round fields that hold {self.delimiter!r}"
            )
        return cells[place]


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]


def _is_unended(line: str) -> bool:
    """DOS ends a file with a line that holds 0x1A alone."""
    return bool(line.strip(" \t\x1a")) and not line.endswith("\n")


def _noting(lines: Iterator[str], seen: deque[str]) -> Iterator[str]:
    for line in lines:
        seen.append(line)
        yield line


class Tsv(Csv):
    name = "tsv"
    delimiters = "\t"

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        _, rows = cls._sample(head, options)
        return len(rows[0]) > 1 and (is_unnamed_table(rows) or super().recognises(head, options))


class BackslashCsv(Csv):
    """CSV as Spark writes it by default, with a backslash before each quote inside a field."""

    name = "csv-backslash"
    escape = "\\"

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        return False

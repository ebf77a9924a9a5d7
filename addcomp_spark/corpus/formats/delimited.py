"""CSV and TSV: each row is a document, in the column that the header names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Self

from addcomp_spark.corpus.decoding import text_lines
from addcomp_spark.corpus.formats.base import Document, Head, Malformed
from addcomp_spark.corpus.formats.columns import Table, choose_column, find_column
from addcomp_spark.corpus.formats.quoting import split_rows
from addcomp_spark.corpus.options import CorpusOptions

_SAMPLE_ROWS = 50
_MOST_TITLE_ROWS = 10
_CELLS_A_PIECE = 256
_CELL_END = "\0"
_COLUMN_NAME = re.compile(r"( ?[^\W\d][\w .:()-]{0,30}(?<! ))?")


@dataclass(frozen=True)
class Csv(Table):
    name = "csv"
    is_sequential = True  # A line end may be inside quotes.
    boundaries = (re.compile(_CELL_END.encode()),)
    delimiters: ClassVar[str] = ",;\t|"

    delimiter: str = ","
    column: int = 0
    # None if the column is given by its number. Rows up to and including this one hold no text.
    header: tuple[str, ...] | None = None

    @classmethod
    def recognises(cls, head: Head, options: CorpusOptions) -> bool:
        delimiter, rows = cls._sample(head, options)
        is_table = _is_table(rows, options.text_column)
        if cls is Tsv:
            return delimiter == "\t" and len(rows[0]) > 1 and (is_table or _has_table_suffix(head))
        return is_table or _has_table_suffix(head)

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        delimiter, rows = cls._sample(head, options)
        names, wanted = rows[0], options.text_column
        if wanted and wanted.isdecimal() and 0 < int(wanted) <= len(names):
            return cls(options, delimiter=delimiter, column=int(wanted) - 1)
        # A lone column must be named too, for its first row may be text.
        textual = names if len(names) > 1 or find_column(names, wanted) else []
        column = names.index(choose_column(names, textual, wanted))
        return cls(options, delimiter=delimiter, column=column, header=tuple(names))

    @classmethod
    def _sample(cls, head: Head, options: CorpusOptions) -> tuple[str, list[list[str]]]:
        """The delimiter that shows the text column, or else the most columns, and the first rows."""
        samples = {mark: _from_header(head, mark, options.text_column) for mark in cls.delimiters}

        def merit(mark: str) -> tuple[bool, int]:
            return find_column(samples[mark][0], options.text_column) is not None, len(samples[mark][0])

        best = max(samples, key=merit)
        return best, samples[best]

    def records(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        cells = (cell.replace(_CELL_END, " ") + _CELL_END for cell in self._cells(text_lines(pieces)))
        while text := "".join(islice(cells, _CELLS_A_PIECE)):
            yield text.encode(errors="surrogateescape")

    def documents(self, chunk: str) -> Iterator[Document]:
        return (Document(self.sentences(cell)) for cell in chunk.split(_CELL_END))

    def _cells(self, lines: Iterator[str]) -> Iterator[str]:
        header, started = list(self.header or ()), self.header is None
        for number, row in split_rows(lines, self.delimiter):
            if row == header:  # It comes again in files that were joined with `cat`.
                started = True
            elif started and self.column == len(header) - 1:
                yield self.delimiter.join(row[self.column :])  # Missing quotes do no harm in the last column.
            elif started and header and "".join(row[len(header) :]).strip():
                raise Malformed(
                    f"has {len(row)} fields in line {number:,}, and {len(header)} in its header. "
                    f"Put double quotes round fields that hold {self.delimiter!r}"
                )
            elif started and self.column < len(row):
                yield row[self.column]


class Tsv(Csv):
    name = "tsv"
    delimiters = "\t"


def _from_header(head: Head, delimiter: str, wanted: str | None) -> list[list[str]]:
    """The first rows that are not empty, without any titles above the header. There is at least one."""
    found = (row for _, row in split_rows(text_lines([head.text.encode()]), delimiter))
    rows: list[list[str]] = []
    with suppress(Malformed):  # The head may end inside quotes. Real faults are met again later.
        for row in islice((row for row in found if "".join(row).strip()), _SAMPLE_ROWS):
            rows.append(row)
    filled = [sum(map(bool, row)) for row in rows[:_MOST_TITLE_ROWS]]
    for place, cells in enumerate(filled):
        if find_column(rows[place], wanted) and cells > max(filled[:place], default=0):
            return rows[place:]
    return rows or [[""]]


def _is_table(rows: list[list[str]], wanted: str | None) -> bool:
    names, *body = rows
    if wanted and find_column(names, wanted):
        return True
    is_regular = len(names) > 1 and sum(len(row) == len(names) for row in body) >= max(1, 0.9 * len(body) - 1)
    if wanted or not is_regular:
        return is_regular
    # A space after each comma is usual in prose, and so is allowed only beside a usual name.
    is_sure = find_column(names, None) or (len(body) > 2 and not any(name[:1] == " " for name in names))
    return bool(is_sure) and all(map(_COLUMN_NAME.fullmatch, names)) and _has_prose(body)


def _has_prose(rows: Iterable[list[str]]) -> bool:
    return any(" " in cell.strip() for row in rows for cell in row)


def _has_table_suffix(head: Head) -> bool:
    return bool(re.search(r"\.[ct]sv(\.(gz|bz2|xz|zstd?))?$", head.file.name.lower()))

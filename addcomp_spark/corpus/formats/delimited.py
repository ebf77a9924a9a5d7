"""CSV and TSV: each row is a document, in the column that the header names."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar, Self

from addcomp_spark.corpus.compression import Readable
from addcomp_spark.corpus.decoding import read_lines
from addcomp_spark.corpus.formats.base import Document, Head, Malformed, Unsuitable
from addcomp_spark.corpus.formats.cells import TableFormat, refuse_printed_lists
from addcomp_spark.corpus.formats.columns import choose_columns, find_column
from addcomp_spark.corpus.formats.headers import from_header, is_numbered_text
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.tabular.rows import NumberedRow, UnclosedQuote, read_rows

_SAMPLE_ROWS = 50
_ROWS_A_PIECE = 256
_ENCODER = json.JSONEncoder(ensure_ascii=False)


@dataclass(frozen=True)
class Csv(TableFormat):
    name = "csv"
    endings: ClassVar[tuple[str, ...]] = ("csv", "psv")
    is_sequential = True  # A line end may be inside quotes.
    delimiters: ClassVar[str] = ",;\t|"
    escape: ClassVar[str | None] = None

    delimiter: str = ","
    # Those of the header, or else the columns' numbers. Rows up to and including a header hold no text.
    names: tuple[str, ...] = ()
    has_header: bool = True

    @classmethod
    def has_named_column(cls, head: Head, options: CorpusOptions) -> bool:
        """Whether it has the column that --text-column gives by name or by number."""
        _, (names, *_) = cls._sample(head, options)
        return len(names) > 1 and bool(find_column([*names, *_numbers(names)], options.text_column))

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        delimiter, rows = cls._sample(head, options)
        wanted = options.text_column or ("2" if is_numbered_text(rows) else None)
        has_header = not (wanted and find_column(_numbers(rows[0]), wanted))
        names = rows[0] if has_header else _numbers(rows[0])
        # A lone column must be named too, for its first row may be text.
        candidates = names if len(names) > 1 or find_column(names, wanted) else []
        try:
            columns = choose_columns(names, candidates, replace(options, text_column=wanted))
        except Unsuitable as error:
            advice = "If that is no header, give the column's number; if it is no table, pass --format text"
            raise Unsuitable(f"{error}. {advice}") from None
        refuse_printed_lists(columns[-1], _column(rows[has_header:], names.index(columns[-1])), options)
        return cls(options, columns, delimiter=delimiter, names=tuple(names), has_header=has_header)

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
    def _rows(cls, lines: Iterator[str], delimiter: str) -> Iterator[NumberedRow]:
        try:
            yield from read_rows(lines, delimiter, escape=cls.escape, strict=delimiter != "\t")
        except UnclosedQuote as error:
            raise Malformed(
                f'{error}. Write a quote inside a field as "", or pass --format csv-backslash if it is '
                'written \\", as by Spark. Check also that the file is not truncated'
            ) from None

    def records(self, file: Readable, encoding: str) -> Iterator[bytes]:
        """Each row as a line of JSON."""
        records = (f"{_ENCODER.encode(cells)}\n" for cells in self._body(read_lines(file, encoding)))
        while text := "".join(islice(records, _ROWS_A_PIECE)):
            yield text.encode(errors="surrogateescape")

    def documents(self, chunk: str) -> Iterator[Document]:
        texts = [self.names.index(column) for column in self.columns]
        fields = {n.strip(): i for i, n in enumerate(self.names) if n.strip() and n not in self.not_fields}
        for cells in json.loads("[" + chunk.strip().replace("\n", ",") + "]"):
            cells += [None] * (len(self.names) - len(cells))
            values = {name: (cells[index] or "").strip() or None for name, index in fields.items()}
            yield self.document([cells[index] for index in texts], values)

    def _body(self, lines: Iterator[str]) -> Iterator[list[str]]:
        header = list(self.names) if self.has_header else []
        in_body, last_width = not header, len(header)
        last_line = deque([""], maxlen=1)
        for number, cells in self._rows(_noting(lines, last_line), self.delimiter):
            if in_body:
                last_width = len(cells)
            cells[0] = cells[0].removeprefix("\ufeff")
            if cells == header:  # It comes again in files that were joined with `cat`.
                in_body = True
            elif in_body and ("".join(cells).strip() or self._is_empty_row(cells)):
                yield cells if len(cells) <= len(self.names) else self._shortened(cells, number)
        if last_width < len(header) and _is_unended(last_line[0]):
            raise Malformed(
                f"seems truncated: its last row has {last_width} of {len(header)} fields, and no line "
                "end. Copy it again, or end that line if the row is whole"
            )

    def _is_empty_row(self, cells: list[str]) -> bool:
        """Unlike a blank line between wider rows, it counts where each row must give a line."""
        return self.quotes_text and len(cells) == len(self.names)

    def _shortened(self, cells: list[str], line: int) -> list[str]:
        """A row with too many cells. Missing quotes do no harm if the text is in the last column."""
        width = len(self.names)
        if self.names[-1] in self.columns and (self.has_header or self.options.text_column is None):
            return [*cells[: width - 1], self.delimiter.join(cells[width - 1 :])]
        if self.has_header and "".join(cells[width:]).strip():
            raise Malformed(
                f"has {len(cells)} fields in line {line:,}, and {width} in its header. "
                f"Put double quotes round fields that hold {self.delimiter!r}"
            )
        return cells[:width]


def _numbers(row: list[str]) -> list[str]:
    return [str(number) for number in range(1, len(row) + 1)]


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def _is_unended(line: str) -> bool:
    """DOS ends a file with a line that holds 0x1A alone."""
    return bool(line.strip(" \t\x1a")) and not line.endswith("\n")


def _noting(lines: Iterator[str], seen: deque[str]) -> Iterator[str]:
    for line in lines:
        seen.append(line)
        yield line


class Tsv(Csv):
    name = "tsv"
    endings = ("tsv", "tab")
    delimiters = "\t"


class BackslashCsv(Csv):
    """CSV as Spark writes it by default, with a backslash before each quote inside a field."""

    name = "csv-backslash"
    endings = ()
    escape = "\\"

"""Splitting lines into rows of cells, as a stream."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import Any, NamedTuple

from addcomp_spark.errors import InputError

# In order of preference: cells between tabs may hold commas, and seldom the other way round.
DELIMITERS = "\t;|,"
_SAMPLE_LINES = 200
# A mark inside quotes or inside a number is text, and so is one that is a word of a pair, as in "however ,".
_NOT_DELIMITING = re.compile(r'"[^"]*"|(?<=\d),(?=\d)|^\S+ [,;|]\s*$|^[,;|] \S+\s*$')


class NumberedRow(NamedTuple):
    line: int  # The number of its first line, from 1.
    cells: list[str]


class UnclosedQuote(InputError):
    """The message continues a sentence that starts with the file's name."""


def choose_delimiter(lines: Sequence[str]) -> str | None:
    """The first of the delimiters that at least half of the first lines hold."""
    sample = [_NOT_DELIMITING.sub("", line) for line in lines[:_SAMPLE_LINES] if line.strip()]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in sample) >= max(1, len(sample)):
            return delimiter
    return None


def read_rows(
    lines: Iterable[str], delimiter: str, *, escape: str | None = None, strict: bool = True
) -> Iterator[NumberedRow]:
    """The rows of lines that keep their line feeds. ``escape`` may stand before a quote, as Spark writes it.

    Spreadsheets quote the cells of TSV, but to most other tools a quote is just text. So unless ``strict``,
    quotes are text where they enclose no cell, or would join lines that are each a whole row.
    """
    csv.field_size_limit(2**31 - 1)
    dialect = csv.reader(
        (), delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=True
    ).dialect
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    width = 0
    while first := next(numbered, None):
        number, line = first
        is_plain = '"' not in line and not (escape and escape in line)
        cells = _split(line, delimiter) if is_plain else _first_row([line], dialect)
        if cells is None:  # The quotes run on into the next lines, or are faulty.
            cells = _split(line, delimiter)
            width = width or len(cells)
            numbered, ahead = tee(numbered)
            quoted, taken = _long_row(chain([line], (text for _, text in ahead)), dialect)
            del ahead  # Or it would keep all the lines that follow.
            if strict and quoted is None:
                raise UnclosedQuote(
                    f"has a quote in line {number:,} that is not closed at the end of its field"
                )
            joins_rows = all(text.count(delimiter) == width - 1 for text in taken)
            if quoted is not None and (strict or not joins_rows):
                cells = quoted
                list(islice(numbered, len(taken) - 1))
        width = max(width, len(cells))
        yield NumberedRow(number, cells)


def _split(line: str, delimiter: str) -> list[str]:
    return line.removesuffix("\n").split(delimiter)


def _first_row(lines: Iterable[str], dialect: Any) -> list[str] | None:
    """None if its quotes are faulty."""
    try:
        return next(csv.reader(lines, dialect))
    except csv.Error:
        return None


def _long_row(lines: Iterator[str], dialect: Any) -> tuple[list[str] | None, list[str]]:
    """The first row, and the lines that it takes."""
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    return _first_row(taking(), dialect), taken

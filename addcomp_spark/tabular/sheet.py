"""A small table, as people type it or save it from a spreadsheet: with or without titles and a header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from addcomp_spark import progress
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.tabular.rows import NumberedRow, read_rows

NUMBER = re.compile(r"[+−-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
MAX_TITLE_ROWS = 10
_THOUSANDS = re.compile(r"[+−-]?[1-9]\d{0,2},\d{3}")
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
# Not "ca. 1.5" or "inf", which are faulty numbers.
_NAME = re.compile(r"(?!inf(inity)?$|.*\d[.,]\d)[^\W\d].*", re.IGNORECASE)
# A comment, Excel's note of the delimiter, or Markdown's fence. "# 1 hit" and "#tag" are text.
_REMARK = re.compile(r'"?#+ +[^\W\d]\S* +\S|#+\s*$|"?sep=.?"?\s*$|```')


@dataclass(frozen=True)
class Sheet:
    source: str  # What messages call it.
    names: list[str]  # As `column_name` spells them. Empty if there is no header.
    rows: list[NumberedRow]  # There is at least one.
    width: int  # That of the header, or of most rows.

    def find(self, pattern: str) -> list[int]:
        """The columns whose whole name matches."""
        return [column for column, name in enumerate(self.names) if re.fullmatch(pattern, name)]

    def texts(self, column: int) -> list[str]:
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def text_columns(self) -> list[int]:
        filled = [column for column in range(self.width) if any(self.texts(column))]
        return [column for column in filled if not self.is_numeric(column)]

    def is_numeric(self, column: int) -> bool:
        return mostly(NUMBER.fullmatch, self.texts(column))

    def numbers(self, column: int) -> np.ndarray:
        """A decimal comma is understood. A missing value is NaN."""
        cells = self.texts(column)
        for row, cell in zip(self.rows, cells, strict=True):
            if not NUMBER.fullmatch(cell) and cell.lower() not in _MISSING:
                raise self.fault(row, f"{cell!r} is not a number. Correct it or remove the line")
        commas = [cell for cell in cells if "," in cell]
        if commas and len(commas) < len(cells) and all(map(_THOUSANDS.fullmatch, commas)):
            problem = f"the comma in {commas[0]!r} may mark decimals or thousands. Write numbers like 1234.5"
            raise self.fault(self.rows[cells.index(commas[0])], problem)
        plain = (cell.replace(",", ".").replace("−", "-") for cell in cells)
        return np.array([np.nan if cell.lower() in _MISSING else float(cell) for cell in plain])

    def require_width(self, min_width: int = 0) -> None:
        for row in self.rows:
            if not min_width <= len(row.cells) <= self.width:
                raise self.fault(
                    row,
                    f"it has {len(row.cells)} columns and the other lines have {self.width}. Correct it; if "
                    "terms hold spaces or commas, separate the columns by tabs",
                )

    def fault(self, row: NumberedRow, problem: str) -> InputError:
        return InputError(f"{self.source}, line {row.line}: {problem}.")


def filled_rows(text: str, source: str, delimiter: str) -> list[NumberedRow]:
    """Without remarks, empty rows, and the empty last cells that spreadsheets add or drop at will."""
    lines = text.split("\n")
    if remarks := [number for number, line in enumerate(lines, 1) if _REMARK.match(line)]:
        progress.log.info("%s: passed over comments in line %s", source, some_of(remarks))
    lines = ["" if _REMARK.match(line) else line for line in lines]
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    rows = []
    for number, padded in read_rows((f"{line.rstrip()}\n" for line in lines), delimiter, strict=False):
        cells = [cell.strip() for cell in padded]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(NumberedRow(number, cells))
    return rows


def make_sheet(rows: list[NumberedRow], source: str, is_header: Callable[[Sheet], object]) -> Sheet:
    """A header has words above a column of numbers, or else ``is_header`` accepts the sheet that it gives."""
    if not rows:
        raise InputError(f"{source} is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    lower_half = Sheet(source, [], rows[len(rows) // 2 :], width)
    numeric = [column for column in range(width) if lower_half.is_numeric(column)]
    sheet = Sheet(source, [], rows, width)
    for number, (_, cells) in enumerate(rows[:MAX_TITLE_ROWS]):
        below = [row for row in rows[number + 1 :] if row.cells != cells]  # Joined files repeat the header.
        headed = Sheet(source, [column_name(cell) for cell in cells], below, max(width, len(cells)))
        has_numbers = any(NUMBER.fullmatch(cell) for column, cell in enumerate(cells) if column in numeric)
        # Below a header that fits, a word in place of a number is a faulty row, and not another header.
        is_first = len(sheet.names) != width
        if (is_first and _heads_numbers(cells, numeric, width)) or (not has_numbers and is_header(headed)):
            sheet = headed
        if len(cells) >= width and (has_numbers or not numeric):
            break  # No title looks like this, so no header follows.
    if not sheet.rows:
        raise InputError(f"{source} has no rows below its header. Check that the file is whole.")
    return sheet


def column_name(cell: str) -> str:
    """Lower-case letters and digits only, so "Word 1" is "word1"."""
    return re.sub(r"[\W_]", "", cell.lower())


def mostly(test: Callable[[str], object], cells: Iterable[str]) -> bool:
    """Whether more than half of the cells that have a value pass the test."""
    passed = [bool(test(cell)) for cell in cells if cell.lower() not in _MISSING]
    return 2 * sum(passed) > len(passed)


def _heads_numbers(cells: list[str], numeric: list[int], width: int) -> bool:
    if len(cells) < width or (len(cells) > width and NUMBER.fullmatch(cells[-1])):
        return False
    return any(_NAME.fullmatch(cells[column]) and cells[column].lower() not in _MISSING for column in numeric)

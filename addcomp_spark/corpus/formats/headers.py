"""Telling a table from prose by its first rows, and finding its header."""

import re

from addcomp_spark.corpus.formats.columns import find_column

Sample = list[list[str]]

_MOST_TITLE_ROWS = 10
_BETWEEN_WORDS = re.compile("[ 、。，？！]")
_COLUMN_NAME = re.compile(r"( ?[^\W\d][\w .:()-]{0,30}(?<! ))?")


def from_header(rows: Sample, wanted: str | None) -> Sample:
    """The rows without any titles above the header. There is at least one."""
    filled = [sum(map(bool, row)) for row in rows[:_MOST_TITLE_ROWS]]
    for place, cells in enumerate(filled):
        if find_column(rows[place], wanted) and cells > max(filled[:place], default=0):
            return rows[place:]
    return rows or [[""]]


def is_table(rows: Sample, wanted: str | None) -> bool:
    names, *body = rows
    if wanted:
        return bool(find_column(names, wanted)) or _is_regular(rows)
    # A space after each comma is usual in prose, and so is allowed only beside a usual name.
    is_sure = find_column(names, None) or (len(body) > 2 and not any(name[:1] == " " for name in names))
    is_header = bool(is_sure) and all(map(_COLUMN_NAME.fullmatch, names))
    return is_header and _is_regular(rows) and any(" " in cell.strip() for row in body for cell in row)


def is_unnamed_table(rows: Sample) -> bool:
    """Whether the rows are numbered, or have a column of ids or classes beside one of text."""
    if not _is_regular(rows):
        return False
    columns = list(zip(*(row for row in rows if len(row) == len(rows[0])), strict=True))
    has_ids = any(all(len(cell.split()) == 1 for cell in column) for column in columns)
    return all(map(str.isdecimal, columns[0])) or (has_ids and any(map(_is_prose, columns)))


def is_numbered_text(rows: Sample) -> bool:
    """Whether each row is a number and a text, as in the Leipzig corpora."""
    whole = [row for row in rows if len(row) == 2 and row[0].isdecimal()]
    return whole[:1] == rows[:1] and len(whole) >= len(rows) - 1 and _is_prose(tuple(row[1] for row in whole))


def _is_regular(rows: Sample) -> bool:
    """The last row may be cut off."""
    first, *others = rows
    return len(first) > 1 and sum(len(row) == len(first) for row in others) >= max(1, 0.9 * len(others) - 1)


def _is_prose(column: tuple[str, ...]) -> bool:
    return 2 * sum(bool(_BETWEEN_WORDS.search(cell.strip())) for cell in column) > len(column)

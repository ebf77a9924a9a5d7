"""Finding a table's header among its first rows."""

import re

from addcomp_spark.corpus.formats.columns import find_column
from addcomp_spark.tabular.sheet import MAX_TITLE_ROWS

Sample = list[list[str]]

_BETWEEN_WORDS = re.compile("[ 、。，？！]")


def from_header(rows: Sample, wanted: str | None) -> Sample:
    """The rows without any titles above the header. There is at least one."""
    filled = [sum(map(bool, row)) for row in rows[:MAX_TITLE_ROWS]]
    for index, cells in enumerate(filled):
        if find_column(rows[index], wanted) and cells > max(filled[:index], default=0):
            return rows[index:]
    return rows or [[""]]


def is_numbered_text(rows: Sample) -> bool:
    """Whether each row is a number and a text, as in the Leipzig corpora."""
    whole = [row for row in rows if len(row) == 2 and row[0].isdecimal()]
    return whole[:1] == rows[:1] and len(whole) >= len(rows) - 1 and _is_prose(tuple(row[1] for row in whole))


def _is_prose(column: tuple[str, ...]) -> bool:
    return 2 * sum(bool(_BETWEEN_WORDS.search(cell.strip())) for cell in column) > len(column)

"""Dates and numbers as a spreadsheet writes them in one country or another."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial

from addcomp_spark.corpus.fields import MISSING
from addcomp_spark.progress import log

_DATE_LAYOUTS = (
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%Y/%m/%d",
    "%d %b %Y",
    "%b %d, %Y",
)
# The mark between thousands, and the decimal mark.
_NUMBER_MARKS = (",", "."), (".", ","), ("\xa0", ","), ("\u202f", ",")


def standardized(name: str, cells: list[str | None]) -> list[str | None]:
    """A column's dates or numbers in standard form, if there is just one way to read them all."""
    values = [cell for cell in dict.fromkeys(cells) if cell and cell not in MISSING]
    readings = set()
    for read in _readers():
        with suppress(ValueError):
            readings.add(tuple(map(read, values)))
    if len(readings) == 1:
        standard = dict(zip(values, readings.pop(), strict=True))
        return [cell and standard.get(cell, cell) for cell in cells]
    if readings and tuple(values) not in readings:
        log.warning(
            "The field %r stays text, since %s can be read in two ways. Write it like 2024-01-31 or 1234.5",
            *(name, values[0]),
        )
    return cells


def _readers() -> Iterator[Callable[[str], str]]:
    yield from (partial(_date, layout) for layout in _DATE_LAYOUTS)
    yield from (partial(_number, *marks) for marks in _NUMBER_MARKS)


def _date(layout: str, text: str) -> str:
    return datetime.strptime(text, layout).date().isoformat()


def _number(thousands: str, decimal: str, text: str) -> str:
    if not re.fullmatch(rf"-?([1-9]\d{{0,2}}(\{thousands}\d{{3}})+|\d+)(\{decimal}\d+)?", text):
        raise ValueError(text)
    return text.replace(thousands, "").replace(decimal, ".")

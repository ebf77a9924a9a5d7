"""The data that the page's scripts are given, as JSON. It is cut to fit."""

import json
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from markupsafe import Markup

from addcomp_spark.report.content import Details, Link, Listing, Page, Panel, Row, Table, TermMap, parts_of
from addcomp_spark.report.panels import LEGEND, can_be_listed
from addcomp_spark.text.identifiers import is_identifier

Item = TypeVar("Item")

_MAX_DETAIL_SHARE = 0.5
# A listing's share of the room is in proportion to its rows, up to so many.
_MAX_WEIGHT = 40_000
_MIN_CELL_BYTES = 5
_MAX_QUOTED_LENGTH = 200
# So much text before the phrase, and twice as much from it on, tells the server where to open its document.
_MAX_LINKED_LENGTH = 50
_MAX_FIELDS_QUOTED = 3


def page_data(page: Page, details: Details, max_bytes: int) -> dict[str, Any]:
    views = [
        (phrase, list(map(panel_data, panels))) for phrase, panels in details.items() if can_be_listed(phrase)
    ]
    kept = dict(_prefix_that_fits(views, int(_MAX_DETAIL_SHARE * max_bytes)))
    whole = parts_of(page.sections, Listing)
    weights = [1 + min(len(listing.rows), _MAX_WEIGHT) for listing in whole]
    free_bytes = max_bytes - _size(kept)
    listings = [
        _fitted_listing(listing, page, kept, free_bytes * weight // sum(weights))
        for listing, weight in zip(whole, weights, strict=True)
    ]
    listed = [row[0] for listing in listings for row in listing["rows"]]
    return {
        "scope": page.scope,
        "legend": LEGEND,
        "listings": listings,
        "details": kept,
        "spellings": {phrase: page.spellings[phrase] for phrase in listed if phrase in page.spellings},
    }


def map_data(page: Page) -> list[list[Any]]:
    return [
        [term, type_, round(x, 4), round(y, 4)]
        for part in parts_of(page.sections, TermMap)
        for term, type_, (x, y) in zip(part.terms, part.types, part.find_positions().tolist(), strict=True)
    ]


def panel_data(panel: Panel, *, is_live: bool = False) -> dict[str, Any]:
    """Empty parts are left out."""
    data = vars(panel) | {
        "phrases": list(filter(can_be_listed, panel.phrases)),
        "examples": None,
        "figures": panel.figures and table_data(panel.figures),
        "table": panel.table and table_data(panel.table),
        "quotes": [_quote(row, is_live) for row in panel.examples],
    }
    return {key: value for key, value in data.items() if value}


def table_data(table: Table) -> dict[str, Any]:
    columns: list[dict[str, Any]] = [
        {"heading": heading, "key": key, "digits": _digits(spec)} for heading, key, spec in table.columns
    ]
    rows = [[_value(row.get(column["key"]), column["digits"]) for column in columns] for row in table.rows]
    return vars(table) | {"columns": columns, "rows": rows}


def as_script(value: Any) -> Markup:
    """JSON that is safe inside a script element, which a word such as </script> must not end."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _fitted_listing(
    listing: Listing, page: Page, detailed: Collection[str], max_bytes: int
) -> dict[str, Any]:
    """The rows that have details, and as many of the first others as fit, in their own order."""
    key = listing.columns[0][1]
    detailed_first = sorted(listing.rows, key=lambda row: row[key] not in detailed)
    candidates = detailed_first[: max_bytes // (_MIN_CELL_BYTES * len(listing.columns))]
    data = table_data(replace(listing, rows=[row for row in candidates if can_be_listed(row[key])]))
    spelled = [(row, row[0] in page.spellings and {row[0]: page.spellings[row[0]]}) for row in data["rows"]]
    kept = {row[0]: row for row, _ in _prefix_that_fits(spelled, max_bytes)}
    total = len(listing.rows) + listing.more
    cut = f"This page lists {len(kept):,} of {total:,}. " if len(kept) < total else ""
    return data | {
        "rows": [kept[row[key]] for row in listing.rows if row[key] in kept],
        "note": cut + listing.note,
    }


def _prefix_that_fits(items: Sequence[Item], max_bytes: int) -> Sequence[Item]:
    while items and (size := _size(items)) > max_bytes:
        items = items[: int(0.99 * len(items) * max_bytes / size)]
    return items


def _size(value: Any) -> int:
    return len(as_script(value).encode())


def _digits(spec: str) -> int | None:
    """The decimals of a column of numbers, or None for one of text."""
    found = re.search(r"\.(\d+)f", spec)
    return int(found[1]) if found else 0 if spec else None


def _value(value: Any, digits: int | None) -> Any:
    """Numbers stay numbers, so that they sort as such."""
    if isinstance(value, float):
        return (value if digits is None else round(value, digits)) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int | dict | list) else str(value)


def _quote(row: Row, is_live: bool) -> list[Any]:
    """The text before the phrase, the phrase, the text after it, and its document."""
    before, after = row["before"], row["after"]
    if not is_live:
        before, after = _without_identifiers(before), _without_identifiers(after)
    source = _served_source(row) if is_live else [_shortened(row["document"])]
    return [_shortened(before[::-1])[::-1], row["match"], _shortened(after), *source]


def _served_source(row: Row) -> list[Any]:
    """A link to the sentence in its document, and the first fields, which a shared file must not hold."""
    at = row["before"][-_MAX_LINKED_LENGTH:] + (row["match"] + row["after"])[: 2 * _MAX_LINKED_LENGTH]
    link = Link(text=row["document"], view="document", parameters={"number": row["number"], "at": at})
    values = [str(value) for value in row.get("fields", {}).values() if value is not None]
    return [link, _shortened(", ".join(values[:_MAX_FIELDS_QUOTED]))]


def _without_identifiers(text: str) -> str:
    return " ".join("[…]" if is_identifier(word) else word for word in text.split(" "))


def _shortened(text: str) -> str:
    """Cut after a word, if the text has spaces."""
    if len(text) <= _MAX_QUOTED_LENGTH:
        return text
    kept = text[:_MAX_QUOTED_LENGTH]
    return f"{kept.rpartition(' ')[0] or kept} …"

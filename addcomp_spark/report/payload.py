"""The data that the page's scripts are given, as JSON. A file's is cut to fit."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from markupsafe import Markup

from addcomp_spark.report.content import Link, Listing, Page, Panel, Row, Table, TermMap, parts_of
from addcomp_spark.report.panels import LEGEND, can_be_listed
from addcomp_spark.text.identifiers import is_identifier

Item = TypeVar("Item")

# With the charts, these keep a file under 10 MB however many phrases there are, and however long.
MAX_ROW_BYTES = 3_300_000
MAX_DETAIL_BYTES = 3_700_000
MAX_SERVED_ROW_BYTES = 10_000_000
_MAX_QUOTED_LENGTH = 200


def page_data(page: Page, *, is_live: bool) -> dict[str, Any]:
    details = [
        (phrase, list(map(panel_data, panels)))
        for phrase, panels in page.details.items()
        if can_be_listed(phrase)
    ]
    kept = dict(_first_that_fit(details, MAX_DETAIL_BYTES))
    listings, spellings = [], {}
    free_bytes = MAX_SERVED_ROW_BYTES if is_live else MAX_ROW_BYTES
    whole = parts_of(page.sections, Listing)
    for listing in whole:
        # A listing's share of the room is in proportion to its rows.
        share = free_bytes * len(listing.rows) // max(1, sum(len(each.rows) for each in whole))
        listings.append(data := _fitted_listing(listing, page, kept, share))
        spellings |= {row[0]: page.spellings[row[0]] for row in data["rows"] if row[0] in page.spellings}
    positions = [
        [term, type_, round(x, 4), round(y, 4)]
        for part in parts_of(page.sections, TermMap)
        for term, type_, (x, y) in zip(part.terms, part.types, part.positions.tolist(), strict=True)
    ]
    return {
        "is_live": is_live,
        "scope": page.scope,
        "legend": LEGEND,
        "listings": listings,
        "details": kept,
        "spellings": spellings,
        "map": positions,
    }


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
    columns = [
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
    data = table_data(listing)
    rows = [row for row in data["rows"] if can_be_listed(row[0])]
    detailed_first = sorted(rows, key=lambda row: row[0] not in detailed)
    spelled = [(row, row[0] in page.spellings and {row[0]: page.spellings[row[0]]}) for row in detailed_first]
    kept = {row[0] for row, _ in _first_that_fit(spelled, max_bytes)}
    total = len(rows) + listing.more
    cut = f"This page lists {len(kept):,} of {total:,}. " if len(kept) < total else ""
    return data | {"rows": [row for row in rows if row[0] in kept], "note": cut + listing.note}


def _first_that_fit(items: Sequence[Item], max_bytes: int) -> Sequence[Item]:
    while items and (size := len(as_script(items).encode())) > max_bytes:
        items = items[: int(0.99 * len(items) * max_bytes / size)]
    return items


def _digits(spec: str) -> int | None:
    """The decimals of a column of numbers, or None for one of text."""
    found = re.search(r"\.(\d+)f", spec)
    return int(found[1]) if found else 0 if spec else None


def _value(value: Any, digits: int | None) -> Any:
    """Numbers stay numbers, so that they sort as such."""
    if isinstance(value, float) and digits is not None:
        return round(value, digits) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int | dict) else str(value)


def _quote(row: Row, is_live: bool) -> list[Any]:
    """The text before the phrase, the phrase, the text after it, and its document."""
    before, match, after, source = row["before"], row["match"], row["after"], row["document"]
    if not is_live:
        before, after = _without_identifiers(before), _without_identifiers(after)
    if len(before) > _MAX_QUOTED_LENGTH:
        before = f"…{before[-_MAX_QUOTED_LENGTH:]}"
    after, source = _shortened(after), _shortened(source)
    if not is_live:
        return [before, match, after, source]
    return [before, match, after, Link(text=source, view="document", parameters={"q": match})]


def _without_identifiers(text: str) -> str:
    return " ".join("[…]" if is_identifier(word) else word for word in text.split(" "))


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_QUOTED_LENGTH else f"{text[:_MAX_QUOTED_LENGTH]}…"

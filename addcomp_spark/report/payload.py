"""What the page's scripts are given: a listing as JSON, cut to fit."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from markupsafe import Markup

from addcomp_spark.exploring.quoting import source_of
from addcomp_spark.report.content import Listing, Panel

Item = TypeVar("Item")

_LONGEST_NAME = 120
_LONGEST_CONTEXT = 200
# A word such as </script> must not end the element that holds it.
_SCRIPT_ESCAPES = str.maketrans({"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"})


def listing_payload(listing: Listing, row_bytes: int, detail_bytes: int) -> dict[str, Any]:
    """Its ``json``, and how many of its rows that has ``shown``."""
    keys = [key for _, key, _ in listing.columns]
    digits = [_decimals(spec) for _, _, spec in listing.columns]
    rows = _fitting((list(map(_value, map(row.get, keys), digits)) for row in listing.rows), row_bytes)
    details = ((row, list(map(_panel, panels))) for row, panels in listing.details.items() if row < len(rows))
    payload = {
        "rows": rows,
        "digits": digits,
        "filter": keys.index(listing.filter) if listing.filter else None,
        "details": dict(_fitting(details, detail_bytes)),
        "places": {row: [round(float(x), 4) for x in place] for row, place in listing.places.items()},
    }
    return {"json": as_script(payload), "shown": len(rows)}


def as_script(value: Any) -> Markup:
    """JSON that is safe inside a script element."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).translate(_SCRIPT_ESCAPES))


def shortened(text: str, longest: int = _LONGEST_NAME) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def _fitting(items: Iterable[Item], free_bytes: int) -> list[Item]:
    """As many of the first as fit."""
    kept = []
    for item in items:
        free_bytes -= len(as_script(item).encode()) + 1
        if free_bytes < 0:
            break
        kept.append(item)
    return kept


def _decimals(spec: str) -> int:
    found = re.search(r"\.(\d+)f", spec)
    return int(found[1]) if found else 0


def _value(value: Any, decimals: int) -> Any:
    """Numbers stay numbers, so that they sort as such."""
    if isinstance(value, float):
        return round(value, decimals) if math.isfinite(value) else None
    return shortened(value) if isinstance(value, str) else value


def _panel(panel: Panel) -> list[Any]:
    examples = [
        [
            shortened(row["before"][::-1], _LONGEST_CONTEXT)[::-1],
            shortened(row["match"]),
            shortened(row["after"], _LONGEST_CONTEXT),
            shortened(source_of(row)),
        ]
        for row in panel.examples
    ]
    return [panel.title, panel.text, list(map(shortened, panel.words)), examples]

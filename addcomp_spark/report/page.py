"""A document as one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from addcomp_spark import __version__, progress
from addcomp_spark.report import drawing
from addcomp_spark.report.content import Chart, Document, Figure, Listing
from addcomp_spark.report.payload import as_script, listing_payload, shortened

# These keep the page under 10 MB however many phrases there are, and however long.
HOVER_BYTES = 1_500_000
ROW_BYTES = 3_000_000
DETAIL_BYTES = 3_000_000
_POINTS_A_CHART = 5000
_STYLES = "page.css", "listing.css"
_SCRIPTS = "charts.js", "map.js", "details.js", "listing.js"


def render(document: Document, fingerprint: str) -> bytes:
    """``fingerprint`` goes into the page's head, where it tells what the page was made from."""
    charts = [chart for figure in document.figures() for chart in figure.charts]
    share = HOVER_BYTES // max(1, sum(chart.points is not None for chart in charts))
    drawn: dict[int, dict[str, Any]] = {}
    for number, chart in enumerate(charts):
        drawn[id(chart)] = _chart(chart, share)
        progress.advance(number + 1, len(charts))
    listings = [part for part in document.parts() if isinstance(part, Listing)]
    detailed = max(1, sum(bool(listing.details) for listing in listings))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.tests |= {"figure": lambda x: isinstance(x, Figure), "long": lambda x: isinstance(x, Listing)}
    environment.filters |= {
        "drawn": lambda chart: drawn[id(chart)],
        "listed": lambda each: listing_payload(each, ROW_BYTES // len(listings), DETAIL_BYTES // detailed),
        "with_code": _with_code,
    }
    style, script = "\n".join(map(_asset, _STYLES)), "\n".join(map(_asset, _SCRIPTS))
    return (
        environment.from_string(_asset("page.html"))
        .render(
            document=document,
            fingerprint=fingerprint,
            version=__version__,
            size={"width": drawing.WIDTH, "height": drawing.HEIGHT},
            style=Markup(style),
            script=Markup(script),
            hashes={"style": _hash(style), "script": _hash(script)},
        )
        .encode()
    )


def _chart(chart: Chart, most_bytes: int) -> dict[str, Any]:
    points = chart.points
    sample = [] if points is None else points.names[:: max(1, len(points.x) // 500)].to_pylist()
    bytes_a_point = 32 + len(as_script(list(map(shortened, sample))).encode()) // max(1, len(sample))
    picture = drawing.picture(chart, min(_POINTS_A_CHART, most_bytes // bytes_a_point))
    drawn = {"png": base64.b64encode(picture.png).decode(), "points": None, "is_thinned": False}
    if points is None:
        return drawn
    chosen = picture.chosen
    hover = {
        "names": list(map(shortened, points.names.take(chosen).to_pylist())),
        "pixels": picture.pixels.round(1).T.tolist(),
        "values": [[float(f"{value:.4g}") for value in axis[chosen]] for axis in (points.x, points.y)],
        "labels": [chart.x_label, chart.y_label],
    }
    return drawn | {"points": as_script(hover), "is_thinned": len(chosen) < np.isfinite(points.y).sum()}


def _with_code(text: str) -> Markup:
    """Our own prose puts commands between backticks."""
    return Markup(re.sub(r"`(addcomp [^`]*)`", r"<code>\1</code>", str(escape(text))))


def _asset(name: str) -> str:
    return files("addcomp_spark.report").joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

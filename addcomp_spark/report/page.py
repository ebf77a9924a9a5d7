"""A page as HTML that needs no other file."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape
from threadpoolctl import threadpool_limits

from addcomp_spark import __version__
from addcomp_spark.engine.threads import in_background
from addcomp_spark.report import drawing
from addcomp_spark.report.content import Chart, Figure, Page, Table, parts_of
from addcomp_spark.report.panels import can_be_listed
from addcomp_spark.report.payload import as_script, map_data, page_data, table_data

# For the data and the pictures. With the rest of it, a page stays under 10 MB.
_MAX_BYTES = 9_400_000
_MAX_POINT_BYTES = 1_000_000
_MAX_POINTS_PER_CHART = 5000
_BYTES_PER_POINT = 28  # Besides its name.
_SCRIPTS = "common.js", "search.js", "table.js", "panels.js", "charts.js", "map.js", "sources.js", "views.js"


def render(page: Page, fingerprint: str = "", *, is_live: bool = False, fields: Sequence[Any] = ()) -> bytes:
    """``fingerprint`` goes into the page's head, where it tells what the page was made from.

    A live page asks the server for a phrase's details, and has a filter on the documents' ``fields``.
    """
    # The threads share the cores already, so BLAS starts none of its own.
    with (
        threadpool_limits(1, "blas"),
        in_background(lambda: (*_draw_charts(page), map_data(page))) as pictures,
    ):
        details = page.find_details()
    drawn, points, positions = pictures.result()
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"drawn": lambda chart: drawn[id(chart)], "with_code": _with_code}
    chart_bytes = len(as_script(points).encode()) + sum(len(each["png"]) for each in drawn.values())
    data = page_data(page, details, max(0, _MAX_BYTES - chart_bytes))
    data |= {"map": positions, "charts": points, "is_live": is_live}
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    html = environment.from_string(_asset("page.html")).render(
        page=page,
        is_live=is_live,
        has_details=bool(details),
        fields=fields,
        data=as_script(data),
        fingerprint=fingerprint,
        version=__version__,
        size={"width": drawing.WIDTH, "height": drawing.HEIGHT},
        style=Markup(style),
        script=Markup(script),
        hashes={"style": _hash(style), "script": _hash(script)},
    )
    return html.encode()


def _draw_charts(page: Page) -> tuple[dict[int, dict[str, Any]], list[dict[str, Any]]]:
    """The pictures by the charts' identities, and the named points of each chart in turn."""
    charts = [chart for figure in parts_of(page.sections, Figure) for chart in figure.charts]
    max_bytes = _MAX_POINT_BYTES // max(1, sum(chart.points is not None for chart in charts))
    drawn: dict[int, dict[str, Any]] = {}
    points = []
    for number, chart in enumerate(charts):
        picture = drawing.picture(chart, _max_points(chart, max_bytes))
        points.append(_named_points(chart, picture))
        is_thinned = chart.points is not None and len(picture.chosen) < np.isfinite(chart.points.y).sum()
        png = base64.b64encode(picture.png).decode()
        drawn[id(chart)] = {"number": number, "png": png, "is_thinned": is_thinned}
    return drawn, points


def _max_points(chart: Chart, max_bytes: int) -> int:
    if chart.points is None:
        return 0
    sample = chart.points.names[:: max(1, len(chart.points.x) // 500)].to_pylist()
    name_bytes = len(as_script(sample).encode()) // max(1, len(sample))
    return min(_MAX_POINTS_PER_CHART, max_bytes // (_BYTES_PER_POINT + name_bytes))


def _named_points(chart: Chart, picture: drawing.Picture) -> dict[str, Any]:
    """A table of the points that can be chosen, with their ``pixels``."""
    if chart.points is None:
        return {"rows": []}
    names = chart.points.names.take(picture.chosen).to_pylist()
    is_listed = np.array(list(map(can_be_listed, names)), bool)
    values = (axis[picture.chosen].tolist() for axis in (chart.points.x, chart.points.y))
    labels = chart.x_label, chart.y_label
    keys = "phrase", *labels
    rows = [dict(zip(keys, row, strict=True)) for row in zip(names, *values, strict=True)]
    columns = [("phrase", "phrase", "")]
    for label, axis in zip(labels, (chart.points.x, chart.points.y), strict=True):
        columns.append((f"{label} ({chart.title})", label, _spec(axis)))
    table = Table("", columns, [row for row, keep in zip(rows, is_listed, strict=True) if keep])
    return table_data(table) | {"pixels": picture.pixels[is_listed].round().astype(int).T.tolist()}


def _spec(values: np.ndarray) -> str:
    """No decimals for counts and ranks, and more for small shares."""
    if not np.any(values % 1):
        return ",.0f"
    return ".6f" if np.nanmedian(np.abs(values)) < 0.01 else ".2f"


def _with_code(text: str) -> Markup:
    """Our own prose puts commands between backticks."""
    return Markup(re.sub(r"`(addcomp [^`]*)`", r"<code>\1</code>", str(escape(text))))


def _asset(name: str) -> str:
    return files("addcomp_spark.report.web").joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

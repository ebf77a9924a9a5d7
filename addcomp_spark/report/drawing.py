"""Charts as pixels for the page, and figures as files for papers."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib import figure as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from PIL import Image

from addcomp_spark.report.content import BLUE, Chart, Figure, Points

# A chart's size on the page, in CSS pixels. It is drawn at twice that, for sharp screens.
WIDTH, HEIGHT = 400, 320
_PAGE_DPI, _PRINT_DPI = 200, 300
_INCHES = WIDTH / 100, HEIGHT / 100
# Points that share a square of this side, in CSS pixels, cannot be told apart with a mouse.
_MIN_CELL = 2.0
_STYLE = {
    "text.parse_math": False,  # A corpus may have words with dollar signs.
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "addcomp",
}
# Without dates, the same run gives the same files.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Picture:
    png: bytes
    # The points that can be chosen: their indices among the chart's points, and their CSS pixels.
    chosen: np.ndarray
    pixels: np.ndarray


def picture(chart: Chart, max_points: int) -> Picture:
    with _style():
        figure = mpl.Figure(_INCHES, dpi=_PAGE_DPI, layout="constrained")
        canvas, axes = FigureCanvasAgg(figure), figure.subplots()
        _draw(chart, axes)
        canvas.draw()
    stream = io.BytesIO()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(stream, "png")
    pixels = np.empty((0, 2)) if chart.points is None else _pixels(chart.points, axes)
    chosen = thin(pixels, max_points)
    return Picture(stream.getvalue(), chosen, pixels[chosen])


def thin(pixels: np.ndarray, limit: int) -> np.ndarray:
    """The first point in each square of the finest grid that leaves at most so many. Outliers all stay."""
    known, side = np.flatnonzero(np.isfinite(pixels).all(axis=1)), _MIN_CELL
    if len(known) <= limit:
        return known
    while True:
        x, y = ((pixels[known] - pixels[known].min(axis=0)) // side).astype(np.int64).T
        first = np.unique(x << 32 | y, return_index=True)[1]
        if len(first) <= max(1, limit):
            return known[np.sort(first)]
        side *= 1.2


def figure_file(figure: Figure, format: str) -> bytes:
    count = len(figure.charts)
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    with _style():
        drawn = mpl.Figure((_INCHES[0] * columns, _INCHES[1] * rows), layout="constrained")
        for index, chart in enumerate(figure.charts, 1):
            _draw(chart, axes := drawn.add_subplot(rows, columns, index))
            axes.set_title(chart.title)
        stream = io.BytesIO()
        drawn.savefig(stream, format=format, dpi=_PRINT_DPI, metadata=_METADATA[format])
    return stream.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    """Our own look, whatever the caller's is, and no change to theirs."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Data has no positive values")
        yield


def _draw(chart: Chart, axes: Axes) -> None:
    if (points := chart.points) is not None:
        many = len(points.x) > 2000
        size, alpha = (1.6, 0.35) if many else (3.5, 0.6)
        axes.plot(points.x, points.y, "o", color=BLUE, ms=size, alpha=alpha, mew=0, rasterized=many)
    if chart.draw:
        chart.draw(axes)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    for name in chart.log:
        axes.set(**{f"{name}scale": "log"})
        axis = axes.xaxis if name == "x" else axes.yaxis
        low, high = axis.get_view_interval()
        plain = StrMethodFormatter("{x:,g}")
        axis.set_major_formatter(plain)
        axis.set_minor_formatter(plain if high < 10 * low else NullFormatter())
    if axes.get_legend_handles_labels()[0] and axes.get_legend() is None:
        axes.legend()


def _pixels(points: Points, axes: Axes) -> np.ndarray:
    x, y = axes.transData.transform(np.column_stack([points.x, points.y])).T * (100 / _PAGE_DPI)
    return np.column_stack([x, HEIGHT - y])

"""What a report is made of, apart from how it is drawn or printed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib import axes

# Matplotlib is slow to import, and the terminal shows the same tables without it.
Axes: TypeAlias = "axes.Axes"
# A heading, a row's key, and a format specification. Columns with an empty one are text, set flush left.
Column = tuple[str, str, str]
Row = Mapping[str, Any]
# Of a sentence: some text, the term that it is if any, and whether to mark it.
Piece = tuple[str, str | None, bool]
Part = TypeVar("Part")

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#767676"


def cell(value: Any, spec: str = "") -> str:
    return "–" if value is None or value != value else format(value, spec)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""

    def cells(self) -> list[list[str]]:
        return [[cell(row.get(key), spec) for _, key, spec in self.columns] for row in self.rows]


@dataclass(frozen=True)
class Points:
    """Points that are named by normalised phrases. Where several fall together, the first is named."""

    x: np.ndarray
    y: np.ndarray
    names: pa.Array | pa.ChunkedArray


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    # All but the named points.
    draw: Callable[[Axes], None] | None = None
    points: Points | None = None
    # Which of "x" and "y" are logarithmic.
    log: str = ""


@dataclass(frozen=True)
class Figure:
    name: str  # Of its file.
    title: str
    caption: str
    charts: Sequence[Chart]


@dataclass(frozen=True, kw_only=True)
class Listing(Table):
    """A long table that readers filter, sort and download."""

    name: str  # In addresses, and of the downloaded file.
    # Whether the first column holds normalised words and phrases, each of which opens its own view.
    opens_phrases: bool = True
    # The keys of a column with a few values to filter by, and of one to draw as bars.
    filter: str | None = None
    bars: str | None = None
    # Columns past so many are only in a phrase's own view and in the download.
    shown_columns: int | None = None
    # How many more rows there are than ``rows`` holds.
    more: int = 0


@dataclass(frozen=True)
class TermMap:
    terms: Sequence[str]
    types: Sequence[str]
    # Gives a row of two coordinates from 0 to 1 for each term.
    find_positions: Callable[[], np.ndarray]


class Link(TypedDict):
    text: str
    view: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Panel:
    """A part of a phrase's view, or of another answer of the server."""

    area: Literal["top", "left", "right"]
    title: str = ""
    text: str = ""
    verdict: str | None = None
    figures: Table | None = None  # With one row.
    phrases: Sequence[str] = ()
    examples: Sequence[Row] = ()  # Rows of ``find_examples``.
    passage: Sequence[Sequence[Piece]] = ()  # Sentences of a document.
    table: Listing | None = None
    links: Sequence[Link] = ()


# By normalised phrase, the most wanted first: what its view shows.
Details = Mapping[str, Sequence[Panel]]


@dataclass(frozen=True)
class Section:
    name: str  # In its address.
    title: str
    introduction: str = ""
    parts: Sequence[Figure | Table | TermMap] = ()
    findings: Sequence[str] = ()
    paper: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
    # What a search can find, for a reader who found nothing. Without it the page has no search box.
    scope: str = ""
    find_details: Callable[[], Details] = dict
    # By normalised phrase.
    spellings: Mapping[str, str] = field(default_factory=dict)


def filled(*parts: Figure | Table) -> list[Figure | Table]:
    """Those that have a chart or a row."""
    return [part for part in parts if (part.charts if isinstance(part, Figure) else part.rows)]


def parts_of(sections: Sequence[Section], kind: type[Part]) -> list[Part]:
    return [part for section in sections for part in section.parts if isinstance(part, kind)]

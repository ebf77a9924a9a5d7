"""What a report is made of, apart from how it is drawn or printed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.axes import Axes

# A heading, a row's key, and a format specification. Columns with an empty one are text, set flush left.
Column = tuple[str, str, str]
Row = Mapping[str, Any]

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#767676"


def cell(value: Any, spec: str = "") -> str:
    return "–" if value is None or value != value else format(value, spec)


def quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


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
    """Named points. Where several fall together, hovering names the first."""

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


@dataclass(frozen=True)
class Panel:
    """A part of what a reader sees on choosing a row."""

    title: str
    text: str = ""
    # One that names a row of the listing leads to it.
    words: Sequence[str] = ()
    # Rows like those of ``find_examples``.
    examples: Sequence[Row] = ()


@dataclass(frozen=True)
class Listing(Table):
    """A long table that readers search and sort. The first column is the one searched."""

    # The key of a column with a few values, to filter by.
    filter: str | None = None
    # By a row's place, the most wanted first: what choosing it shows, and where it lies on a map of side 1.
    details: Mapping[int, Sequence[Panel]] = field(default_factory=dict)
    places: Mapping[int, Sequence[float]] = field(default_factory=dict)
    # How many more rows there are than ``rows`` holds.
    more: int = 0


@dataclass(frozen=True)
class Section:
    name: str  # Of its anchor.
    title: str
    introduction: str = ""
    parts: Sequence[Figure | Table] = ()
    # Sentences for the summary at the top or, if they are a paper's matter, for the section's own head.
    findings: Sequence[str] = ()
    paper: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section] = field(default_factory=list)
    # What to do next: a command for each task.
    steps: Mapping[str, str] = field(default_factory=dict)

    def parts(self) -> list[Figure | Table]:
        return [part for section in self.sections for part in section.parts]

    def figures(self) -> list[Figure]:
        return [part for part in self.parts() if isinstance(part, Figure)]

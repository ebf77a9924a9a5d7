"""Writing a run's report, and its figures as files."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from addcomp_spark import __version__, progress
from addcomp_spark.errors import InputError, name_list
from addcomp_spark.report.content import Figure, Page
from addcomp_spark.report.outline import figures_of, report_page
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, digest

FIGURE_FORMATS = ("png", "svg", "pdf")
_MARK = b'<meta name="generator" content="addcomp-spark '
_HEAD_BYTES = 512


def write_report(
    run: PathLike,
    *,
    to: PathLike | None = None,
    figures: PathLike | None = None,
    figure_format: str | Sequence[str] = "png",
    spark: Session = None,
) -> dict[str, Any]:
    """Write one HTML page on all that the run holds, by default as its ``report.html``.

    ``figures`` names a folder that also gets each figure as a file: ``png``, ``svg``, ``pdf`` or several.
    Returns the paths, as ``report`` and ``figures``.
    """
    formats = name_list("figure format", figure_format, FIGURE_FORMATS)
    store = RunStore.open(run, spark)
    store.require(layout.LEXICON, "Run `addcomp count` to its end first.")
    file = store.root / layout.REPORT if to is None else locate(to, spark)
    folder = None if figures is None else locate(figures, spark)
    if folder and (entry := folder.stat()) and not entry.is_folder:
        raise InputError(f"{folder} is a file. --figures takes a folder.")
    write_page(file, "Writing the report", [store], lambda: report_page(store))
    written = write_figures(figures_of(store), folder, formats) if folder else []
    return {"report": str(file), "figures": list(map(str, written))}


def write_page(
    file: Location,
    title: str,
    stores: Sequence[RunStore],
    make: Callable[[], Page],
    key: object = None,
    *,
    is_stale: bool = False,
) -> None:
    """Write the page, unless it shows the same stages and ``key``."""
    fingerprint = digest([__version__, key, *(asdict(store.manifest)["stages"] for store in stores)])[:16]
    require_replaceable(file)
    if file.exists() and _MARK + fingerprint.encode() in _head(file) and not is_stale:
        progress.log.info("%s: already done", title)
        return
    with progress.step(title):
        from addcomp_spark.report.page import render  # Matplotlib is slow to load.

        page = render(make(), fingerprint)
        file.parent.make_folder()
        file.write_bytes(page)


def require_replaceable(file: Location) -> None:
    """Only our own pages are."""
    if (entry := file.stat()) and (entry.is_folder or _MARK not in _head(file)):
        raise InputError(f"{file} exists and is not a report, so it is left alone. Move it away.")


def write_figures(figures: Sequence[Figure], folder: Location, formats: Sequence[str]) -> list[Location]:
    from addcomp_spark.report.drawing import figure_file

    files = {folder / f"{figure.name}.{format}": (figure, format) for figure in figures for format in formats}
    with progress.step("Drawing the figures"):
        folder.make_folder()
        for number, (file, drawn) in enumerate(files.items(), 1):
            file.write_bytes(figure_file(*drawn))
            progress.advance(number, len(files))
    return list(files)


def _head(file: Location) -> bytes:
    with file.open() as stream:
        return stream.read(_HEAD_BYTES)

"""The comparison as a page, and each of its figures and tables as a file."""

import csv
import io
import re
from dataclasses import replace
from typing import Any

from addcomp_spark.report.content import Figure, Page, Table
from addcomp_spark.report.write import FIGURE_FORMATS, write_figures, write_page
from addcomp_spark.reproduction.outline import Reproduction, missing, paper_page
from addcomp_spark.storage import layout
from addcomp_spark.storage.exports import FORMULA
from addcomp_spark.storage.location import Location


def write_comparison(results: Reproduction) -> dict[str, Any]:
    file, folder = results.surface.root / layout.PAPER_PAGE, results.surface.root / layout.PAPER

    def make() -> Page:
        """The page is written after the files, so they are current whenever the page is."""
        _write_files(page := paper_page(results), folder)
        return page

    stores = [results.surface, results.lemmas]
    write_page(file, "Writing the comparison", stores, make, results.scores, is_stale=not folder.exists())
    return {"page": str(file), "folder": str(folder), "missing": missing(results.datasets)}


def _write_files(page: Page, folder: Location) -> None:
    named = [(section.name, part) for section in page.sections for part in section.parts]
    figures = [replace(part, name=name) for name, part in named if isinstance(part, Figure)]
    write_figures(figures, folder, FIGURE_FORMATS)
    for section in page.sections:
        if tables := [part for part in section.parts if isinstance(part, Table)]:
            (folder / f"{section.name}.csv").write_bytes(_csv(tables[0]))


def _csv(table: Table) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before any text that it would run as a formula."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(heading for heading, _, _ in table.columns)
    for row in table.cells():
        writer.writerow(
            text if spec else re.sub(FORMULA, r"'\1", text)
            for text, (_, _, spec) in zip(row, table.columns, strict=True)
        )
    return stream.getvalue().encode("utf-8-sig")

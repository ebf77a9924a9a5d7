"""Comparing the corpora of two runs, as a table and as a page."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.differences import differences
from addcomp_spark.exploring.evidence import leading_examples, with_examples
from addcomp_spark.export.tables import check_destination, export_table
from addcomp_spark.report.comparison import comparison_document
from addcomp_spark.report.write import require_replaceable, write_page
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stage import store_terms

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_PAGE_ENDINGS = (".html", ".htm")
_TABLE_ENDINGS = (".csv", ".parquet", ".json", ".txt")


def compare_runs(
    run_a: PathLike,
    run_b: PathLike,
    *,
    to: PathLike | Sequence[PathLike] = (),
    overwrite: bool = False,
    spark: SparkSession | None = None,
) -> pa.Table:
    """What differs between two corpora: a row for each word and term, the most shifted first.

    ``keyness`` is positive where the second corpus uses the ``text`` more. ``shift`` is the distance between
    its contexts in the two, and ``shifted`` says whether that is more than chance (docs/exploring.md).
    ``to`` names files to write: ``.html`` for a page, and ``.csv``, ``.parquet`` or ``.json`` for the table.
    """
    stores = [RunStore.open(run, spark) for run in (run_a, run_b)]
    files = [locate(file, spark) for file in ([to] if isinstance(to, str | os.PathLike | Location) else to)]
    for store in stores:
        Counts(store)  # Raises if the count was never finished.
        for file in files:
            _check_destination(file, store, overwrite)
    for store in stores:
        _prepare(store)
    table = differences(stores)
    with progress.step("Finding examples"):
        examples = leading_examples(stores, table)
    table = with_examples(table, examples)
    for file in files:
        if _is_page(file):
            write_page(file, "Writing the page", stores, lambda: comparison_document(stores, table, examples))
        else:
            export_table(_flattened(table) if file.name.lower().endswith(".csv") else table, file)
    return table


def _is_page(file: Location) -> bool:
    return file.name.lower().endswith(_PAGE_ENDINGS)


def _check_destination(file: Location, store: RunStore, overwrite: bool) -> None:
    if _is_page(file):
        require_replaceable(file)
    elif file.name.lower().endswith(_TABLE_ENDINGS):
        check_destination(file, store, overwrite=overwrite)
    else:
        raise InputError(f"The name {file} shows no format. End it in .html, .csv, .parquet, .json or .txt.")


def _prepare(store: RunStore) -> None:
    """Find its terms if it has none, and say what it lacks."""
    store.warn_of_gaps()
    if store.has(layout.TERMS):
        return
    with store.writing() as writer:
        if writer:
            store_terms(store)
        else:
            progress.log.warning("%s has no terms and is read-only, so it adds only its words.", store.root)


def _flattened(table: pa.Table) -> pa.Table:
    """A cell of CSV cannot hold a list."""
    columns = [pc.binary_join(each, " ") if pa.types.is_list(each.type) else each for each in table.columns]
    return pa.table(columns, table.column_names)

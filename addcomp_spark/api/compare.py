"""Comparing two runs, or two sets of documents of one run, as a table and as a page."""

import os
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.differences import differences
from addcomp_spark.exploring.evidence import leading_examples, with_examples
from addcomp_spark.export.tables import TABLE_ENDINGS, export_table
from addcomp_spark.report.comparison import comparison_document
from addcomp_spark.report.write import require_replaceable, write_page
from addcomp_spark.storage import layout
from addcomp_spark.storage.exports import check_destination
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stage import store_terms

_PAGE_ENDINGS = ("html", "htm")
_SEPARATORS = {"contexts_a": " ", "contexts_b": " ", "variants": "|"}


class Comparison(NamedTuple):
    table: pa.Table
    names: list[str]  # of the two sides


def compare_runs(
    run_a: PathLike,
    run_b: PathLike | None = None,
    *,
    where: Where = None,
    against: Where = None,
    to: PathLike | Sequence[PathLike] = (),
    overwrite: bool = False,
    spark: Session = None,
) -> pa.Table:
    """What differs between two corpora: a row for each word and term, the most shifted first.

    ``where`` chooses the first side's documents and ``against`` the second's. By default those are the rest
    of one run, or the documents of a second run that meet ``where``.
    ``keyness`` is positive where the second side uses the ``text`` more. ``shift`` is the distance between
    its contexts in the two, and ``shifted`` says whether that is more than chance (docs/exploring.md).
    ``to`` names files to write: ``.html`` for a page, and ``.csv``, ``.parquet`` or ``.json`` for the table.
    """
    files = [locate(file, spark) for file in ([to] if isinstance(to, str | os.PathLike | Location) else to)]
    stores = [RunStore.open(run, spark) for run in (run_a, run_b) if run is not None]
    return compare(stores, where, against, files, overwrite).table


def compare(
    stores: Sequence[RunStore], where: Where, against: Where, files: Sequence[Location], overwrite: bool
) -> Comparison:
    for store in stores:
        Counts(store)  # Raises if the count was never finished.
        for file in files:
            if file.ending in _PAGE_ENDINGS:
                require_replaceable(file)
            else:
                check_destination(file, store, overwrite, ("html", *TABLE_ENDINGS))
    if len(stores) == 1:
        sides, names = _two_parts(stores[0], where, against), _condition_names(where, against)
    else:
        sides = [Subcorpus.of(stores[0], where), Subcorpus.of(stores[1], against or where)]
        names = _run_names(stores)
    for store in stores:
        _prepare(store)
    table = differences(sides)
    with progress.step("Finding examples"):
        examples = leading_examples(sides, table)
    table = with_examples(table, examples)
    for file in files:
        if file.ending in _PAGE_ENDINGS:
            page = partial(comparison_document, names, [side.tokens for side in sides], table, examples)
            write_page(file, "Writing the page", stores, page, repr((where, against)))
        else:
            export_table(table, file, _SEPARATORS)
    return Comparison(table, names)


def _two_parts(store: RunStore, where: Where, against: Where) -> list[Subcorpus]:
    """A document that meets both conditions is on the first side alone."""
    if where is None:
        raise InputError("Name a second run, or choose one side's documents with --where.")
    first = Subcorpus.of(store, where)
    second = Subcorpus(first.documents, Subcorpus.choose(first.documents, against).chosen & ~first.chosen)
    if not (first.tokens and second.tokens):
        raise InputError("One side has no text of its own. Check --where and --against.")
    return [first, second]


def _condition_names(where: Where, against: Where) -> list[str]:
    """What each condition says that the other does not. Of `party = 'Whig'`, that is Whig."""
    clauses = [re.split(r"(?i)\s+AND\s+", str(each)) if each else [] for each in (where, against)]
    own = [[clause for clause in a if clause not in b] for a, b in (clauses, reversed(clauses))]
    if "between" in f"{where} {against}".casefold():  # Its AND joins no clauses.
        own = clauses
    return [re.sub(r"^\w+\s*=\s*'([^']+)'$", r"\1", " AND ".join(each)) or "the rest" for each in own]


def _run_names(stores: Sequence[RunStore]) -> list[str]:
    """The runs' folders, or else the folders above them, if those tell them apart."""
    for roots in [store.root for store in stores], [store.root.parent for store in stores]:
        if roots[0].name != roots[1].name:
            return [root.name for root in roots]
    return ["A", "B"]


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

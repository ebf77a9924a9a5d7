"""The frequency of words and phrases by a field of the documents, as a table and as a figure."""

from collections.abc import Sequence

import pyarrow as pa

from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.exploring.trends import Groups, largest_changes, trend_of
from addcomp_spark.export.tables import export_table
from addcomp_spark.report.trend import trend_figure
from addcomp_spark.storage.exports import check_destination, open_export
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.store import RunStore

DEFAULT_CHANGES = 10
_FIGURES, _TABLES = ("png", "svg", "pdf"), ("csv", "parquet", "json")


def find_trend(
    run: PathLike,
    texts: str | Sequence[str] = (),
    *,
    by: str,
    where: Where = None,
    top: int = DEFAULT_CHANGES,
    to: PathLike | None = None,
    overwrite: bool = False,
    spark: Session = None,
) -> pa.Table:
    """How often words, phrases or patterns occur in each group of documents (docs/exploring.md).

    ``by`` is a field or an SQL expression. A row has the ``text``, the ``group``, the ``count``, the
    ``documents`` that hold it, the group's ``tokens`` and ``group_documents``, and ``per_million`` with its
    interval from ``low`` to ``high``. With no texts, they are the ``top`` that rose most and that fell most,
    by ``keyness``. ``to`` names a figure or a table to write.
    """
    require_at_least("--top", top, 1)
    store = RunStore.open(run, spark)
    file = None if to is None else locate(to, spark)
    if file:
        check_destination(file, store, overwrite, _FIGURES + _TABLES)
    parsed = (Pattern.parse(store, text) for text in ([texts] if isinstance(texts, str) else texts))
    patterns = list({pattern.text: pattern for pattern in parsed}.values())
    groups = Groups.of(Subcorpus.of(store, where), by)
    table = trend_of(groups, patterns) if patterns else largest_changes(groups, int(top))
    if file and file.ending in _FIGURES:
        from addcomp_spark.report.drawing import figure_file  # Matplotlib is slow to load.

        if not len(table):
            raise InputError("Nothing clearly rose or fell, so there is nothing to draw.")
        with open_export(file) as stream:
            stream.write(figure_file(trend_figure(table, by), file.ending))
    elif file:
        export_table(table, file)
    return table

"""Searching a run's documents."""

from typing import Any

import pyarrow as pa

from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.search.opening import open_searcher
from addcomp_spark.search.searcher import DEFAULT_TOP, RANKINGS, Searcher
from addcomp_spark.storage.exports import check_destination, open_export
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.store import RunStore

BATCH_TOP = 100


def search_documents(
    run: PathLike,
    query: str | None = None,
    *,
    like: str | int | None = None,
    top: int = DEFAULT_TOP,
    by: str = "both",
    where: Where = None,
    spark: Session = None,
) -> pa.Table:
    """The best documents for a ``query``, or for the text of the document whose id is ``like``.

    ``by`` is ``both``, ``words`` or ``vectors``. The columns are ``id``, ``title``, ``score``, ``passage``
    and ``matches``, which has the start and the end of each matching word in the passage.
    """
    if (query is None) == (like is None):
        raise InputError("Give either a query or, with --like, the id of a document.")
    searcher = _open_searcher(RunStore.open(run, spark), top, by)
    if query is not None:
        rows = searcher.search(query, top=top, by=by, where=where)
    else:
        rows = searcher.like(str(like), top=top, by=by, where=where)
    fields = [searcher.documents.schema.field(name) for name in ("id", "title")]
    found = [("score", pa.float64()), ("passage", pa.string()), ("matches", pa.list_(pa.list_(pa.int32())))]
    return pa.Table.from_pylist(rows, pa.schema([*fields, *found]))


def search_queries(
    run: PathLike,
    queries: PathLike,
    to: PathLike,
    *,
    top: int = BATCH_TOP,
    by: str = "both",
    where: Where = None,
    overwrite: bool = False,
    spark: Session = None,
) -> dict[str, Any]:
    """Answer a JSON Lines file of ``_id`` and ``text`` in TREC's six columns. The result counts the lines."""
    # It imports every corpus format, which a single search need not wait for.
    from addcomp_spark.search.batches import read_query_file, trec_lines

    store, file = RunStore.open(run, spark), locate(to, spark)
    texts, lines = read_query_file(locate(queries, spark)), 0
    check_destination(file, store, overwrite)
    searcher = _open_searcher(store, top, by)
    with open_export(file) as stream:
        for own in trec_lines(searcher, texts, top=top, by=by, where=where):
            stream.write(own.encode())
            lines += own.count("\n")
    return {"file": str(file), "queries": len(texts), "lines": lines}


def _open_searcher(store: RunStore, top: int, by: str) -> Searcher:
    require_at_least("--top", top, 1)
    require_choice("ranking", by, RANKINGS)
    return open_searcher(store)

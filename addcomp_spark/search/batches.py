"""Many queries: read from JSON Lines as BEIR has them, and answered in TREC's format."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.corpus.formats.jsonl import json_records
from addcomp_spark.corpus.sources import blaming
from addcomp_spark.counting.stemmed import ranges
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.storage.location import Location

_LINES_AT_ONCE = 500_000
_EXAMPLE = 'Each line is a query, such as {"_id": "1", "text": "civil war"}.'


def read_query_file(file: Location) -> dict[str, str]:
    """The texts by their ids."""
    queries: dict[str, str] = {}
    with blaming(file):
        for number, record in enumerate(json_records(read_text(file)), 1):
            query_id, text = record.get("_id", record.get("id")), record.get("text")
            if not isinstance(query_id, str | int) or query_id == "" or not isinstance(text, str):
                raise InputError(f"Query {number} of {file} lacks its _id or its text. {_EXAMPLE}")
            if str(query_id) in queries:
                raise InputError(f"{file} has several queries with the _id {query_id!r}. Give each its own.")
            queries[str(query_id)] = text
    if not queries:
        raise InputError(f"{file} has no queries. {_EXAMPLE}")
    return queries


def trec_lines(
    searcher: Searcher, queries: Mapping[str, str], *, top: int, by: str, where: Where
) -> Iterator[str]:
    """The lines of some queries at a time, as one string."""
    rankings = searcher.rank(list(queries.values()), top=top, by=by, where=where)
    ids = searcher.documents.table(["id"])["id"]
    remaining = zip(queries, rankings, strict=True)
    while some := dict(islice(remaining, max(1, _LINES_AT_ONCE // top))):
        documents, scores = map(np.concatenate, zip(*some.values(), strict=True))
        sizes = np.array([len(ranking.documents) for ranking in some.values()])
        distinct, order = np.unique(documents, return_inverse=True)
        columns = [
            pa.array(map(_field, some)).take(np.arange(len(some)).repeat(sizes)),
            "Q0",
            pa.array(map(_field, ids.take(distinct).to_pylist()), pa.string()).take(order),
            pa.array(ranges(np.ones_like(sizes), sizes)).cast(pa.string()),
            pa.array(scores).cast(pa.string()),
            f"{by}\n",
        ]
        yield "".join(pc.binary_join_element_wise(*columns, " ").to_pylist())


def _field(value: object) -> str:
    """White space parts the columns, so within an id it is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), str(value))

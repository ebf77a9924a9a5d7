"""Many queries: read from JSON Lines as BEIR has them, and answered in TREC's format."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import quote

from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.corpus.formats.jsonl import json_records
from addcomp_spark.corpus.sources import blaming
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import InputError
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.storage.location import Location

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
    """The lines of each query in turn, as one string."""
    rankings = searcher.rank(list(queries.values()), top=top, by=by, where=where)
    ids = searcher.documents.table(["id"])["id"].to_pylist()
    field = cache(_field)
    for query_id, (documents, scores) in zip(map(_field, queries), rankings, strict=True):
        hits = enumerate(zip(documents.tolist(), scores.tolist(), strict=True), 1)
        yield "".join(
            [f"{query_id} Q0 {field(ids[hit])} {rank} {score:.7g} {by}\n" for rank, (hit, score) in hits]
        )


def _field(value: object) -> str:
    """White space parts the columns, so within an id it is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), str(value))

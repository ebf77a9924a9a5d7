"""Scoring search on a test collection in BEIR's layout (Thakur et al. 2021)."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark import progress
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.evaluation.bootstrap import mean
from addcomp_spark.evaluation.results import NDCG, Result
from addcomp_spark.search.batches import read_query_file
from addcomp_spark.search.searcher import BASELINE, RANKINGS, Searcher
from addcomp_spark.storage.location import Location
from addcomp_spark.tabular.rows import choose_delimiter
from addcomp_spark.tabular.sheet import filled_rows

_HEADER = "query-id", "corpus-id", "score"
_DEPTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(_DEPTH) + 2)


@dataclass(frozen=True)
class JudgedQueries:
    name: str
    queries: dict[str, str]  # those that are judged, by id
    grades: dict[str, dict[str, int]]  # by the ids of the query and of the document


def is_collection(folder: Location) -> bool:
    entry = folder.stat()
    return bool(entry and entry.is_folder and (folder / "qrels").exists())


def read_collection(folder: Location, name: str) -> JudgedQueries:
    """From queries.jsonl and qrels/test.tsv, or qrels/dev.tsv in place of that. They may be compressed."""
    queries = read_query_file(_file(folder, "queries.jsonl"))
    grades = _read_grades(file := _file(folder / "qrels", "test.tsv", "dev.tsv"))
    if not (judged := {query_id: text for query_id, text in queries.items() if query_id in grades}):
        raise InputError(f"{file} judges none of the queries, whose ids are {some_of(list(queries))}.")
    return JudgedQueries(name, judged, grades)


def score_search(searcher: Searcher, collection: JudgedQueries) -> list[Result]:
    ids = list(map(str, searcher.documents.table(["id"])["id"].to_pylist()))
    grades = [collection.grades[query_id] for query_id in collection.queries]
    judged = set[str]().union(*grades)
    if judged.isdisjoint(ids):
        raise InputError(
            f"{collection.name} judges none of the run's documents, whose ids are {some_of(ids)}. "
            "Make the run from that collection's corpus, with its ids as the --id-column."
        )
    if missing := sorted(judged.difference(ids)):
        progress.log.warning("%s judges documents that the run lacks: %s", collection.name, some_of(missing))
    results = []
    for by in [*RANKINGS, BASELINE]:
        rankings = searcher.rank(list(collection.queries.values()), top=_DEPTH, by=by)
        found = ([ids[number] for number in ranking.documents] for ranking in rankings)
        scores = np.array(list(map(ndcg, found, grades)))
        results.append(
            Result(
                dataset=collection.name,
                task="retrieval",
                system=by,
                measure=NDCG,
                covered=len(scores),
                total=len(collection.grades),
                **mean(scores),
            )
        )
    return results


def ndcg(found: Sequence[str], grades: Mapping[str, int]) -> float:
    """Of the first ten, with the grade as the gain, as trec_eval has it."""
    gains = [max(grades.get(document, 0), 0) for document in dict.fromkeys(found)][:_DEPTH]
    ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)[:_DEPTH]
    return float(gains @ _DISCOUNTS[: len(gains)] / (ideal @ _DISCOUNTS[: len(ideal)])) if ideal else 0.0


def _file(folder: Location, *names: str) -> Location:
    files = {entry.location.name: entry.location for entry in folder.children()}
    if found := [files[own] for name in names for own in sorted(files) if own.startswith(name)]:
        return found[0]
    raise InputError(f"{folder} has no {names[0]}, which a collection in BEIR's layout needs.")


def _read_grades(file: Location) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = {}
    text = read_text(file)
    rows = filled_rows(text, str(file), choose_delimiter(text.split("\n")) or " ")
    columns = [0, -2, -1]  # TREC's own files have a fourth, in second place.
    for number, (line, cells) in enumerate(rows):
        if set(cells) >= set(_HEADER):
            columns = list(map(cells.index, _HEADER))
        elif len(cells) > max(2, *columns) and re.fullmatch(r"-?\d{1,9}(\.0*)?", cells[columns[2]]):
            query, document, grade = (cells[column] for column in columns)
            grades.setdefault(query, {})[document] = int(float(grade))
        elif number:  # The first line may be another header.
            raise InputError(
                f"{file} has a fault in line {line:,}. Each has a query's id, a document's id and a whole "
                "number as the grade, with tabs between them."
            )
    return grades

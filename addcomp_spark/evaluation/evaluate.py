"""Evaluating a run's vectors, and others' beside them, on users' data sets."""

import os
from collections.abc import Sequence

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, name_list, require_at_least
from addcomp_spark.evaluation.choosing import LazySystem, choose_systems, short_names
from addcomp_spark.evaluation.comparison import compare
from addcomp_spark.evaluation.datasets import Dataset, RatedPhrases, read_dataset
from addcomp_spark.evaluation.results import Scores, comparison_stage, store_rows, stored_rows
from addcomp_spark.evaluation.retrieval import JudgedQueries, is_collection, read_collection, score_search
from addcomp_spark.search.opening import open_searcher
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, digest

Paths = PathLike | Sequence[PathLike]


def evaluate(
    run: PathLike,
    datasets: Paths = (),
    *,
    terms: Paths = (),
    glossary: Paths = (),
    embeddings: str | Sequence[str] | None = None,
    unreduced: str | Sequence[str] | None = None,
    vectors: Paths = (),
    tensor: bool = False,
    seeds: int = 1,
    spark: Session = None,
) -> Scores:
    """Score data sets of any task, store the scores, and return a row for each.

    It compares the named ``embeddings``, the ``unreduced`` vectors of the named transforms, and the files of
    outside ``vectors``; if there are none, all the run's embeddings. ``tensor`` adds Table 6's baseline.
    With ``seeds`` above 1, each embedding is trained again that many times less one. ``terms`` names
    lists of right terms, against which the run's are scored, and ``glossary`` does so for its glossary. Those
    scores are not stored.
    """
    require_at_least("--seeds", seeds, 1)
    store, files = RunStore.open(run, spark), named_files(datasets, spark)
    term_lists, glossaries = named_files(terms, spark), named_files(glossary, spark)
    if not (files or term_lists or glossaries):
        raise InputError("Name at least one data set, or a list with --terms or --glossary.")
    read = list(map(_read, files, short_names(files)))
    for_vectors = [dataset for dataset in read if not isinstance(dataset, RatedPhrases | JudgedQueries)]
    compared: list[Scores] = []
    if for_vectors or embeddings or unreduced or vectors:
        chosen = choose_systems(
            store,
            [] if embeddings is None else name_list("embedding", embeddings),
            [] if unreduced is None else name_list("transform", unreduced),
            named_files(vectors, spark),
            for_vectors,
        )
        compared = _compared(store, for_vectors, chosen, seeds, tensor)
    rows: Scores = []
    for dataset in read:
        if isinstance(dataset, JudgedQueries):
            rows += _retrieval(store, dataset)
        elif isinstance(dataset, RatedPhrases):
            rows += _compositionality(store, dataset)
        else:
            rows += compared.pop(0)
    if term_lists or glossaries:
        from addcomp_spark.evaluation.term_lists import score_glossary, score_terms  # They load slowly.

        rows += [result.row() for file in term_lists for result in score_terms(store, file)]
        rows += [result.row() for file in glossaries for result in score_glossary(store, file)]
    return rows


def check_datasets(datasets: Paths, spark: Session) -> list[Dataset | JudgedQueries]:
    """Read them before long work, so that a faulty file costs nothing."""
    return [_read(file, file.name) for file in named_files(datasets, spark)]


def named_files(paths: Paths, spark: Session) -> list[Location]:
    """A folder stands for the files in it, apart from hidden ones and a README, unless it is BEIR's."""
    files: list[Location] = []
    for path in [paths] if isinstance(paths, str | os.PathLike | Location) else paths:
        location = locate(path, spark)
        if (entry := location.stat()) and entry.is_folder and not is_collection(location):
            inside = [child.location for child in location.children() if not child.is_folder]
            files += [file for file in inside if not file.name.lower().startswith((".", "readme", "licen"))]
        else:
            files.append(location)
    return list(dict.fromkeys(files))


def _read(file: Location, name: str) -> Dataset | JudgedQueries:
    return read_collection(file, name) if is_collection(file) else read_dataset(file, name)


def _compared(
    store: RunStore, datasets: list[Dataset], chosen: list[LazySystem], seeds: int, tensor: bool
) -> list[Scores]:
    names = [lazy.name for lazy in chosen]
    settings = {"seeds": seeds, "tensor": tensor, "files": [lazy.version for lazy in chosen if lazy.version]}
    needs = [layout.LEXICON, *(stage for lazy in chosen for stage in lazy.needs)]
    stages = [
        comparison_stage(dataset.name, names, {"content": digest(dataset.content())[:16], **settings}, needs)
        for dataset in datasets
    ]
    found = [stored_rows(store, stage) or [] for stage in stages]
    if missing := [index for index, rows in enumerate(found) if not rows]:
        compared = compare([datasets[index] for index in missing], chosen, seeds=seeds, tensor=tensor)
        for index, results in zip(missing, compared, strict=True):
            found[index] = [result.row() for result in results]
        store_rows(store, [(stages[index], found[index]) for index in missing])
    for dataset, rows in zip(datasets, found, strict=True):
        if not any(row["covered"] for row in rows):
            progress.log.warning("%s: no item has all its words in the vocabulary", dataset.name)
    return found


def _retrieval(store: RunStore, collection: JudgedQueries) -> Scores:
    rows = [result.row() for result in score_search(open_searcher(store), collection)]
    stage = comparison_stage(collection.name, [], {"scores": digest(rows)}, [layout.SEARCH])
    store_rows(store, [(stage, rows)])
    return rows


def _compositionality(store: RunStore, dataset: RatedPhrases) -> Scores:
    from addcomp_spark.evaluation.compositionality import score_compositionality  # It brings Numba.

    settings = {"content": digest(dataset.content())[:16]}
    stage = comparison_stage(dataset.name, [], settings, [layout.LEXICON])
    if (rows := stored_rows(store, stage)) is None:
        rows = [result.row() for result in score_compositionality(Counts(store), dataset)]
        store_rows(store, [(stage, rows)])
    return rows
